import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { InputError } from "../../shared/errors/index.js";
import { readPixels, THUMBNAIL_TYPE, thumbnail } from "../../shared/pictures/index.js";
import { flat, meanDifference, repeat, scene, seenDifference } from "./samples.js";

describe("readPixels", () => {
  it("scales the shorter side and crops the centre", async () => {
    const bytes = await (await scene(5, 1600, 1200)).jpeg({ quality: 95 }).toBuffer();
    const expected = sharp(bytes).extract({ left: 400, top: 200, width: 800, height: 800 }).resize(64, 64);
    const pixels = await readPixels(bytes, { resize: 96, size: 64 });
    expect(meanDifference(pixels, await expected.raw().toBuffer())).toBeLessThan(2.5);
  });

  it.each([
    [60_000, 8],
    [8, 60_000],
  ])("reads the middle of a %i x %i strip", async (width, height) => {
    const middle = await flat("blue", Math.min(width, 40), Math.min(height, 40)).png().toBuffer();
    const bytes = await flat("red", width, height)
      .composite([{ input: middle }])
      .png()
      .toBuffer();
    const pixels = await readPixels(bytes, { resize: 256, size: 224 });
    expect(meanDifference(pixels, Uint8Array.from(repeat([0, 0, 255], 224 * 224)))).toBe(0);
  });

  it.each([240, 30])("crops the same place in a rotated file as in an upright one, %i pixels high", async (height) => {
    const upright = await (await scene(6, 320, height)).png().toBuffer();
    const sideways = await sharp(upright).rotate(270).png().toBuffer();
    const tagged = await sharp(sideways).withMetadata({ orientation: 6 }).png().toBuffer();
    expect(await seenDifference(tagged, upright)).toBeLessThan(1);
  });

  it("gives three channels for a grey picture with transparency", async () => {
    const bytes = await flat("black").ensureAlpha(0).toColourspace("b-w").png().toBuffer();
    expect([...(await readPixels(bytes, { resize: 2, size: 2 }))]).toEqual(repeat([255], 12));
  });

  it("throws an InputError that carries the reason", async () => {
    const cut = (await (await scene(5)).jpeg().toBuffer()).subarray(0, -300);
    const failure = await readPixels(cut, { resize: 32, size: 32 }).catch((thrown) => thrown);
    expect(failure).toBeInstanceOf(InputError);
    expect(failure).toMatchObject({ code: "truncated", fix: expect.stringContaining("again") });
  });
});

describe("thumbnail", () => {
  it.each([
    [320, 240, [80, 60]],
    [40, 20, [40, 20]],
    [8, 4000, [1, 80]],
  ])("fits %i x %i inside the square", async (across, down, [width, height]) => {
    const small = await thumbnail(await (await scene(7, across, down)).png().toBuffer(), 80);
    const header = await sharp(small).metadata();
    expect(header).toMatchObject({ width, height });
    expect(`image/${header.format}`).toBe(THUMBNAIL_TYPE);
  });
});
