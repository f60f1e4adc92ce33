import { readdirSync, readFileSync } from "node:fs";
import sharp from "sharp";
import { expect, it } from "vitest";
import { openPicture } from "../../shared/pictures/open.js";
import { dataPath, describeWithData } from "../support/data.js";
import { meanDifference, noise, outcomeOf, scene } from "./samples.js";

const SIDE = 72;
const sketchOf = async (jpeg: Buffer) => (await openPicture(jpeg)).quickSketch?.(SIDE);

/** The mean colour of each cell, from libjpeg's decode at 8 x 8 pixels a cell. */
async function decoded(jpeg: Buffer) {
  const { data, info } = await sharp(jpeg)
    .resize(8 * SIDE, 8 * SIDE, { fit: "fill", kernel: "linear" })
    .raw()
    .toBuffer({ resolveWithObject: true });
  const [sums, counts] = [new Float64Array(SIDE * SIDE * 3), new Float64Array(SIDE * SIDE * 3)];
  for (let y = 0, at = 0; y < info.height; y++) {
    const row = Math.floor(((y + 0.5) * SIDE) / info.height);
    for (let x = 0; x < info.width; x++) {
      const cell = (row * SIDE + Math.floor(((x + 0.5) * SIDE) / info.width)) * 3;
      for (let channel = cell; channel < cell + 3; channel++) {
        sums[channel] = (sums[channel] ?? 0) + (data[at++] ?? 0);
        counts[channel] = (counts[channel] ?? 0) + 1;
      }
    }
  }
  return Uint8Array.from(sums, (sum, at) => Math.round(sum / (counts[at] ?? 1)));
}

async function grainy(width: number, height: number, options: object = {}) {
  const grain = { input: noise(1, width * height * 3), raw: { width, height, channels: 3 as const } };
  return (await scene(1, width, height))
    .composite([{ ...grain, blend: "soft-light" }])
    .jpeg(options)
    .toBuffer();
}

it.for([
  [800, 600, {}],
  [803, 611, { optimiseCoding: false, quality: 30 }],
  [601, 809, { chromaSubsampling: "4:4:4", quality: 100 }],
] as const)("sees what libjpeg sees in %i x %i with %j", async ([width, height, options]) => {
  const jpeg = await grainy(width, height, options);

  expect(meanDifference((await sketchOf(jpeg)) ?? Buffer.alloc(SIDE * SIDE * 3), await decoded(jpeg))).toBeLessThan(4);
});

it("leaves progressive and small files to libjpeg", async () => {
  expect(await sketchOf(await grainy(800, 600, { progressive: true }))).toBeUndefined();
  expect(await sketchOf(await grainy(400, 300))).toBeUndefined();
});

it("vouches for no file that was cut short and closed again, wherever the cut is", async () => {
  const jpeg = await grainy(800, 600);
  for (const lost of [1, 2, 30, 1000, jpeg.length >> 1]) {
    const cut = Buffer.concat([jpeg.subarray(0, jpeg.length - 2 - lost), jpeg.subarray(-2)]);
    expect(await sketchOf(cut), `${lost} bytes lost`).toBeUndefined();
    if (lost > 2) expect(await outcomeOf(cut)).toBe("truncated");
  }
});

it("vouches only for damaged files that libjpeg can still read", async () => {
  const jpeg = await grainy(640, 600, { quality: 20 });
  let vouched = 0;
  for (let seed = 0; seed < 300; seed++) {
    const dice = noise(seed, 5);
    const damaged = Buffer.from(jpeg);
    // Half of the damage falls among the tables.
    damaged[2 + (dice.readUInt32BE(0) % (seed % 2 ? 500 : jpeg.length - 4))] = dice.readUInt8(4);
    const picture = await openPicture(damaged).catch(() => undefined);
    if (!picture?.quickSketch?.(SIDE)) continue;
    vouched++;
    await expect(
      picture.render((image) => image.resize(8, 8).raw()),
      `seed ${seed}`,
    ).resolves.toHaveLength(192);
  }
  expect(vouched).toBeGreaterThan(0);
  expect(vouched).toBeLessThan(300);
});

describeWithData("on camera-trap frames", () => {
  it("serves them all, and sees what libjpeg sees", async () => {
    const names = readdirSync(dataPath("camera-traps"), { recursive: true, encoding: "utf8" });
    const frames = names
      .filter((name) => /\.jpe?g$/i.test(name))
      .map((name) => readFileSync(dataPath("camera-traps", name)));
    const differences: number[] = [];
    for (const jpeg of frames) {
      const sketch = await sketchOf(jpeg);
      if (sketch) differences.push(meanDifference(sketch, await decoded(jpeg)));
    }
    expect(differences).toHaveLength(40);
    expect(Math.max(...differences)).toBeLessThan(4);
  });
});
