import sharp, { type Sharp } from "sharp";
import { describe, expect, it } from "vitest";
import { findLookAlikes } from "../../shared/pictures/index.js";
import { GRID, SIGNATURE_BYTES } from "../../shared/pictures/look-alikes/signature.js";
import { accepted, flat, groupsOf, noise, scene } from "./samples.js";

const sign = async (image: Sharp) => (await accepted(await image.jpeg().toBuffer())).facts.signature;
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const groups = (signatures: string[]) => groupsOf(signatures.length, findLookAlikes(signatures));

function disc(left: number, top: number, colour: string) {
  const circle = `<circle cx="${left}" cy="${top}" r="16" fill="${colour}"/>`;
  return sharp(Buffer.from(`<svg width="96" height="96"><rect width="96" height="96" fill="#ddd"/>${circle}</svg>`));
}

describe("findLookAlikes", () => {
  const luma: [number, number, number] = [0.3, 0.59, 0.11];
  const stamp = Buffer.from(
    '<svg width="140" height="16"><rect width="140" height="16" fill="white" opacity=".3"/></svg>',
  );
  it.each<[string, (image: Sharp) => Sharp]>([
    ["resized", (image) => image.resize(120)],
    ["brightened", (image) => image.linear(1.2, 15)],
    ["mirrored", (image) => image.flop()],
    ["grey", (image) => image.recomb([luma, luma, luma])],
    ["cropped", (image) => image.extract({ left: 26, top: 6, width: 290, height: 220 })],
    ["watermarked", (image) => image.composite([{ input: stamp }])],
  ])("pairs each picture with its %s copy, and with nothing else", async (_, edit) => {
    const originals = await Promise.all(times(12, async (seed) => sign(await scene(seed))));
    const copies = await Promise.all(times(12, async (seed) => sign(edit(await scene(seed)))));
    expect(groups([...originals, ...copies])).toEqual(times(24, (index) => index % 12));
  });

  it("links equal signatures, but never featureless pictures", async () => {
    const [blank, picture] = [await sign(flat("navy", 200, 200)), await sign(await scene(1))];
    expect(blank).toBe("");
    expect(findLookAlikes([blank, picture, blank, picture])).toEqual([[1, 3]]);
    expect(findLookAlikes([])).toEqual([]);
  });

  it("keeps apart pictures of one colour with different noise", async () => {
    const raw = { width: 48, height: 48, channels: 3 } as const;
    const grain = (seed: number) => noise(seed, 48 * 48 * 3).map((level) => 100 + level / 5);
    expect(findLookAlikes(await Promise.all(times(60, (seed) => sign(sharp(grain(seed), { raw })))))).toEqual([]);
  });

  it("does not chain one shape at random places into a big group", async () => {
    const places = noise("places", 400).map((byte) => 16 + byte / 4);
    const found = groups(await Promise.all(times(200, (n) => sign(disc(places[n] ?? 0, places[200 + n] ?? 0, "red")))));
    expect(Math.max(...found.map((group) => found.filter((other) => other === group).length))).toBeLessThan(10);
  });

  it("tells shapes apart by colour, and still finds a shape's copy", async () => {
    const shapes = [disc(40, 50, "red"), disc(40, 50, "green"), disc(40, 50, "blue"), disc(40, 50, "red").resize(200)];
    expect(findLookAlikes(await Promise.all(shapes.map(sign)))).toEqual([[0, 3]]);
  });

  it("connects thousands of frames a camera among thousands of strangers, with no spare pairs", async () => {
    const views = await Promise.all(times(3, async (seed) => Buffer.from(await sign(await scene(seed)), "base64")));
    const frames = times(9000, (index) => {
      const grain = noise(index, GRID * GRID);
      const frame = Uint8ClampedArray.from(views[index % 3] ?? [], (level, at) => level + ((grain[at] ?? 3) % 7) - 3);
      return Buffer.from(frame.buffer).toString("base64");
    });
    const strangers = times(6000, (index) => noise(`stranger ${index}`, SIGNATURE_BYTES).toString("base64"));
    const pairs = findLookAlikes([...frames, ...strangers]);
    expect(pairs).toHaveLength(9000 - 3);
    expect(groupsOf(15_000, pairs)).toEqual(times(15_000, (index) => (index < 9000 ? index % 3 : index)));
  });
});
