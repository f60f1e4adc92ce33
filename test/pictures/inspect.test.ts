import { createHash } from "node:crypto";
import { crc32 } from "node:zlib";
import sharp, { type Sharp } from "sharp";
import { describe, expect, it } from "vitest";
import { inspectPicture } from "../../shared/pictures/index.js";
import { accepted, bmp, colourError, flat, meanDifference, noise, outcomeOf, repeat, scene, tiff } from "./samples.js";

describe("a sound JPEG", () => {
  it.each<[string, (image: Sharp) => Sharp]>([
    ["baseline", (image) => image.jpeg()],
    ["progressive", (image) => image.jpeg({ progressive: true })],
    ["grey", (image) => image.toColourspace("b-w").jpeg()],
    ["sRGB-tagged", (image) => image.withIccProfile("srgb").jpeg()],
    ["upright by EXIF", (image) => image.withMetadata({ orientation: 1 }).jpeg()],
  ])("keeps its own bytes when %s", async (_, encode) => {
    const bytes = await encode(await scene(1)).toBuffer();
    const { jpeg, facts } = await accepted(bytes, { maxSide: 320 });
    expect(jpeg.equals(bytes)).toBe(true);
    const sha256 = createHash("sha256").update(bytes).digest("hex");
    expect(facts).toMatchObject({ sha256, width: 320, height: 240, converted: "" });
    expect(facts.signature).toMatch(/^[\w+/=]{300,400}$/);
  });
});

describe("conversion", () => {
  it.each<[string, number, (image: Sharp) => Sharp]>([
    ["PNG", 2, (image) => image.png()],
    ["PNG", 2, (image) => image.toColourspace("rgb16").png()],
    ["PNG", 2, (image) => image.withIccProfile("p3").png()],
    ["PNG", 2, (image) => image.toColourspace("rgb16").withIccProfile("p3").png()],
    ["WebP", 2, (image) => image.webp({ lossless: true })],
    ["GIF", 10, (image) => image.gif({ effort: 1 })],
    ["TIFF", 2, (image) => image.tiff({ compression: "lzw" })],
    ["AVIF", 5, (image) => image.avif({ effort: 0, quality: 80 })],
    ["CMYK", 14, (image) => image.toColourspace("cmyk").jpeg({ quality: 95 })],
    ["colour profile", 3, (image) => image.withIccProfile("p3").jpeg({ quality: 98, chromaSubsampling: "4:4:4" })],
  ])("turns %s (case %#) into a plain JPEG of the same colours, once", async (converted, tolerance, encode) => {
    const first = await accepted(await encode(await scene(2)).toBuffer());
    expect(first.facts).toMatchObject({ converted, width: 320, height: 240 });
    const header = { format: "jpeg", space: "srgb", channels: 3, isProgressive: false, hasProfile: false };
    expect(await sharp(first.jpeg).metadata()).toMatchObject(header);
    const original = await (await scene(2)).raw().toBuffer();
    expect(meanDifference(await sharp(first.jpeg).raw().toBuffer(), original)).toBeLessThan(tolerance);
    const second = await accepted(first.jpeg);
    expect(second.facts).toEqual(first.facts);
    expect(second.jpeg.equals(first.jpeg)).toBe(true);
  });

  it("stands a rotated photo up before it applies the size limit, and names both reasons", async () => {
    const blue = await flat("blue", 200, 100).png().toBuffer();
    const sideways = flat("red", 400, 100).composite([{ input: blue, left: 0, top: 0 }]);
    const { jpeg, facts } = await accepted(await sideways.withMetadata({ orientation: 6 }).jpeg().toBuffer(), {
      maxSide: 200,
    });
    expect(facts).toMatchObject({ width: 50, height: 200, converted: "EXIF rotation, larger than 200 px" });
    expect(await colourError(jpeg, [0, 0, 255], 0.5, 0.2)).toBeLessThan(3);
    expect((await accepted(jpeg, { maxSide: 200 })).facts).toEqual(facts);
  });

  it.each([
    [4000, 10, 100, [100, 8]],
    [70_000, 8, undefined, [65_500, 8]],
  ])("keeps a %i x %i strip acceptable to a second inspection", async (across, down, maxSide, [width, height]) => {
    const { jpeg, facts } = await accepted(await flat("teal", across, down).png().toBuffer(), { maxSide });
    expect(facts).toMatchObject({ width, height });
    expect((await accepted(jpeg, { maxSide })).facts).toEqual(facts);
  });

  it("brings a JPEG of over 30 MB under that size", async () => {
    const raw = { width: 4000, height: 4000, channels: 3 } as const;
    const heavy = await sharp(noise(1, 48e6), { raw })
      .jpeg({ quality: 97, chromaSubsampling: "4:4:4", optimiseCoding: false })
      .toBuffer();
    const { jpeg, facts } = await accepted(heavy);
    expect(facts.converted).toBe("larger than 30 MB");
    expect(jpeg.length).toBeLessThanOrEqual(30e6);
    expect(facts.width).toBeGreaterThan(3000);
  });

  it.each(["srgb", "rgb16"])("lays transparency on white in %s", async (space) => {
    const bytes = await flat("red").ensureAlpha(0.5).png().toBuffer();
    const { jpeg } = await accepted(await sharp(bytes).toColourspace(space).png().toBuffer());
    expect(await colourError(jpeg, [255, 127, 127])).toBeLessThan(3);
  });

  it.each([
    ["12 bits in 16", Uint16Array, [4000, 1024], [249, 64]],
    ["10 bits in 16", Uint16Array, [1023, 512], [255, 128]],
    ["all 16 bits", Uint16Array, [49152, 4096], [192, 16]],
    ["signed 16 bits", Int16Array, [1000, -1000], [255, 0]],
    ["12 bits in 32", Uint32Array, [4000, 1024], [249, 64]],
    ["floats up to 1", Float32Array, [0.75, 0.25], [191, 64]],
    ["floats up to 255", Float32Array, [200, 50], [200, 50]],
    ["floats with gaps", Float32Array, [0.5, Number.NaN], [128, 0]],
  ] as const)("finds the range of %s", async (_, Samples, samples, [top, bottom]) => {
    const { jpeg } = await accepted(tiff(Samples, samples));
    expect(await colourError(jpeg, [top, top, top], 0.5, 0.2)).toBeLessThan(2);
    expect(await colourError(jpeg, [bottom, bottom, bottom], 0.5, 0.8)).toBeLessThan(2);
  });

  it("finds the range of 12-bit colour in a PNG", async () => {
    const samples = Uint16Array.from(repeat([4000, 2048, 512], 256));
    const image = sharp(samples, { raw: { width: 16, height: 16, channels: 3 } });
    const { jpeg } = await accepted(await image.toColourspace("rgb16").png().toBuffer());
    expect(await colourError(jpeg, [249, 128, 32])).toBeLessThan(2);
  });

  const palette = [0, 0, 255, 0, 255, 0, 0, 0];
  const runs = (red: number, blue: number) => [...repeat([8, blue, 0, 0], 4), ...repeat([8, red, 0, 0], 4), 0, 1];
  it.each([
    ["24-bit", bmp({ data: [...repeat([255, 0, 0], 32), ...repeat([0, 0, 255], 32)] })],
    ["top-down", bmp({ height: -8, data: [...repeat([0, 0, 255], 32), ...repeat([255, 0, 0], 32)] })],
    ["32-bit, alpha unused", bmp({ bits: 32, data: [...repeat([255, 0, 0, 0], 32), ...repeat([0, 0, 255, 0], 32)] })],
    [
      "32-bit, long header",
      bmp({ bits: 32, headerBytes: 124, data: [...repeat([255, 0, 0, 0], 32), ...repeat([0, 0, 255, 0], 32)] }),
    ],
    ["16-bit", bmp({ bits: 16, data: [...repeat([0x1f, 0], 32), ...repeat([0, 0x7c], 32)] })],
    ["palette", bmp({ bits: 8, palette, data: [...repeat([1], 32), ...repeat([0], 32)] })],
    ["RLE8", bmp({ bits: 8, compression: 1, palette, data: runs(0, 1) })],
    ["RLE4", bmp({ bits: 4, compression: 2, palette, data: runs(0, 0x11) })],
  ])("reads a %s BMP with red above blue", async (_, bytes) => {
    const { jpeg, facts } = await accepted(bytes);
    expect(facts).toMatchObject({ converted: "BMP", width: 8, height: 8 });
    expect(await colourError(jpeg, [255, 0, 0], 0.5, 0.2)).toBeLessThan(8);
    expect(await colourError(jpeg, [0, 0, 255], 0.5, 0.8)).toBeLessThan(8);
  });
});

describe("rejection", () => {
  it.each([
    ["", "empty-file", "empty"],
    ["\n<!DOCTYPE html><title>404 Not Found</title><svg></svg>", "web-page", '"404 Not Found"'],
    ['<?xml version="1.0"?><Error><Message>Access denied.</Message></Error>', "web-page", "Access denied."],
    ['\xef\xbb\xbf{"error": "quota"}', "web-page", "quota"],
    [
      '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"/>',
      "unsupported-format",
      "SVG",
    ],
    ['<svg width="99" height="99"/>', "unsupported-format", "SVG"],
    ["%PDF-1.7", "unsupported-format", "PDF"],
    ["\0\0\0\x18ftypheic\0\0\0\0mif1heic", "unsupported-format", "HEIC"],
    ["\0\0\0\x18ftypmp42\0\0\0\0", "unsupported-format", "video"],
    ["RIFF\0\0\0\0AVI LIST", "unsupported-format", "video"],
    ["II*\0\x10\0\0\0CR\x02\0", "unsupported-format", "RAW"],
    ["version https://git-lfs.github.com/spec/v1\n", "not-an-image", "git lfs pull"],
    ["\0".repeat(50), "not-an-image", "memory card"],
    ["BMW and other makes of car, listed by year", "not-an-image", "known picture format"],
  ])("explains %j as %s", async (content, reason, words) => {
    const inspection = await inspectPicture(Buffer.from(content, "latin1"), {});
    expect(inspection).toEqual({ ok: false, reason, detail: expect.stringContaining(words) });
  });

  it("does not take a DNG's preview for the photo", async () => {
    expect(await outcomeOf(tiff(Uint16Array, [1, 2], [[50706, 1]]))).toBe("unsupported-format");
  });

  it("draws the line for placeholders at 8 pixels", async () => {
    expect(await outcomeOf(await flat("red", 7, 300).jpeg().toBuffer())).toBe("too-small");
    expect(await outcomeOf(await flat("red", 1, 1).gif().toBuffer())).toBe("too-small");
    expect(await outcomeOf(await flat("red", 8, 8).jpeg().toBuffer())).toBe("kept");
  });

  it("judges pixel bombs by their header, and leaves room for a 200-megapixel phone", async () => {
    const jpeg = await flat("red").jpeg().toBuffer();
    const declaring = (width: number, height: number) => {
      const bytes = Buffer.from(jpeg);
      bytes.writeUInt32BE(height * 65536 + width, bytes.indexOf(Buffer.from([0xff, 0xc0])) + 5);
      return bytes;
    };
    expect(await outcomeOf(declaring(30_000, 30_000))).toBe("too-many-pixels");
    expect(await outcomeOf(declaring(16_384, 12_288))).toBe("truncated");

    const png = await flat("red").png().toBuffer();
    png.writeUInt32BE(50_000, 16);
    png.writeUInt32BE(50_000, 20);
    png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
    expect(await outcomeOf(png)).toBe("too-many-pixels");
    const runs = bmp({ width: 30_000, height: -30_000, bits: 8, compression: 1, data: [0, 1] });
    expect(await outcomeOf(runs)).toBe("too-many-pixels");
  });

  it.each(["png", "webp", "gif", "tiff", "avif"] as const)("calls a cut %s truncated", async (format) => {
    const bytes = await (await scene(3, 96, 96)).toFormat(format).toBuffer();
    for (const share of [0.1, 0.5, 0.9]) {
      expect(await outcomeOf(bytes.subarray(0, Math.floor(bytes.length * share)))).toBe("truncated");
    }
  });

  it.each(["png", "webp", "gif", "tiff", "avif"] as const)("refuses a %s that ends in zeros", async (format) => {
    const bytes = await (await scene(3)).toFormat(format, { effort: 1 }).toBuffer();
    expect(await outcomeOf(bytes.fill(0, bytes.length >> 1))).toMatch(/^(truncated|corrupt)$/);
  });

  it("does not take a flat WebP for one that ends in zeros", async () => {
    expect(await outcomeOf(await flat("black", 2000, 1500).webp({ effort: 0 }).toBuffer())).toBe("WebP");
  });

  it("calls a cut BMP truncated", async () => {
    expect(await outcomeOf(bmp({ data: repeat([1, 2, 3], 60) }))).toBe("truncated");
  });
});
