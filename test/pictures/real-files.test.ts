import { readdirSync, readFileSync } from "node:fs";
import sharp from "sharp";
import { expect, it } from "vitest";
import { inspectPicture } from "../../shared/pictures/index.js";
import { dataPath, describeWithData } from "../support/data.js";
import { accepted, meanDifference, outcomeOf, seenDifference } from "./samples.js";

/** Each file's conversion, its size, and the mean colour of its top left quarter on white, as Pillow 12 reads it. */
const USABLE: Array<[file: string, converted: string, width: number, height: number, colour?: number[]]> = [
  ["exif-orientation/Landscape_1.jpg", "", 1800, 1200, [138, 168, 203]],
  ["exif-orientation/Landscape_2.jpg", "EXIF rotation", 1800, 1200, [138, 168, 203]],
  ["exif-orientation/Landscape_3.jpg", "EXIF rotation", 1800, 1200, [138, 168, 203]],
  ["exif-orientation/Landscape_4.jpg", "EXIF rotation", 1800, 1200, [138, 168, 203]],
  ["exif-orientation/Landscape_5.jpg", "EXIF rotation", 1800, 1200, [138, 168, 203]],
  ["exif-orientation/Landscape_6.jpg", "EXIF rotation", 1800, 1200, [138, 168, 203]],
  ["exif-orientation/Landscape_7.jpg", "EXIF rotation", 1800, 1200, [138, 168, 203]],
  ["exif-orientation/Landscape_8.jpg", "EXIF rotation", 1800, 1200, [138, 168, 203]],
  ["image-rs/3.jpg", "", 650, 470, [128, 130, 129]],
  ["image-rs/alpha_gif_a.gif", "GIF", 256, 256, [0, 0, 255]],
  ["image-rs/anim.webp", "WebP", 200, 200, [247, 247, 247]],
  ["image-rs/ball.png", "PNG", 100, 100, [247, 244, 241]],
  ["image-rs/cat.jpg", "", 320, 240, [144, 148, 133]],
  ["image-rs/fax4.tiff", "TIFF", 460, 307, [128, 128, 128]],
  ["image-rs/hpredict.tiff", "TIFF", 32, 32, [245, 245, 175]],
  ["image-rs/interlaced.gif", "GIF", 32, 32, [255, 195, 194]],
  ["image-rs/large-gif-anim-combine.gif", "GIF", 1000, 1000, [255, 206, 206]],
  ["image-rs/lossy_alpha.webp", "WebP", 100, 100, [170, 205, 175]],
  ["image-rs/pal8rle.bmp", "BMP", 127, 64, [151, 144, 113]],
  ["image-rs/rgb-3c-16b.tiff", "TIFF", 157, 151, [165, 107, 61]],
  ["image-rs/rgb24.bmp", "BMP", 127, 64, [152, 145, 116]],
  ["image-rs/rgba32.bmp", "BMP", 127, 64, [152, 145, 116]],
  ["image-rs/simple-gray.webp", "WebP", 100, 100, [56, 56, 56]],
  ["image-rs/simple.webp", "WebP", 300, 300, [249, 135, 56]],
  ["mozjpeg/testimgari.jpg", "arithmetic coding", 227, 149, [125, 67, 66]],
  ["mozjpeg/testorig.jpg", "", 227, 149, [125, 67, 66]],
  ["pngsuite/basi2c08.png", "PNG", 32, 32, [255, 196, 196]],
  ["pngsuite/basn0g01.png", "PNG", 32, 32, [201, 201, 201]],
  ["pngsuite/basn0g08.png", "PNG", 32, 32, [128, 128, 128]],
  ["pngsuite/basn0g16.png", "PNG", 32, 32, [83, 83, 83]],
  ["pngsuite/basn2c16.png", "PNG", 32, 32, [194, 194, 0]],
  ["pngsuite/basn3p08.png", "PNG", 32, 32, [111, 79, 0]],
  ["pngsuite/basn4a08.png", "PNG", 32, 32, [240, 240, 240]],
  ["pngsuite/basn4a16.png", "PNG", 32, 32, [214, 214, 214]],
  ["pngsuite/basn6a08.png", "PNG", 32, 32, [242, 238, 195]],
  ["pngsuite/basn6a16.png", "PNG", 32, 32, [245, 245, 175]],
  ["pngsuite/exif2c08.png", "PNG", 32, 32, [210, 234, 119]],
  ["pngsuite/tbbn3p08.png", "PNG", 32, 32, [171, 177, 155]],
  ["pngsuite/tbrn2c08.png", "PNG", 32, 32, [171, 177, 155]],
  ["zune/cymk.jpg", "CMYK", 600, 397, [14, 104, 234]],
  ["zune/down_sampled_grayscale_prog.jpg", "", 900, 675, [238, 238, 238]],
  ["zune/four_components.jpg", "CMYK", 1318, 611, [228, 41, 23]],
  // Pillow could not read these.
  ["image-rs/hpredict_cmyk.tiff", "TIFF", 32, 32],
  ["image-rs/rgb32f_color.tiff", "TIFF", 32, 32],
  ["libheif/example.avif", "AVIF", 800, 533],
];

const UNUSABLE = [
  ["libheif/example.heic", "unsupported-format", "HEIC"],
  ["mozjpeg/testorig12.jpg", "unsupported-format", "12-bit"],
  ["pngsuite/s01n3p01.png", "too-small", "1 x 1"],
] as const;

const awkward = (file: string) => readFileSync(dataPath("awkward-images", file));
const list = (folder: string) => readdirSync(dataPath(folder), { recursive: true, encoding: "utf8" });

describeWithData("awkward pictures", () => {
  it("are all listed here", () => {
    const files = list("awkward-images").filter((file) => file.includes("."));
    expect([...USABLE, ...UNUSABLE].map(([file]) => file).sort()).toEqual(files.sort());
  });

  it.each(USABLE)("%s is usable, and looks the same to training and prediction", async (...row) => {
    const [file, converted, width, height, colour] = row;
    const { jpeg, facts } = await accepted(awkward(file));
    expect(facts).toMatchObject({ converted, width, height });
    expect(jpeg.equals(awkward(file))).toBe(converted === "");
    expect((await accepted(jpeg)).facts).toEqual(facts);
    expect(await seenDifference(jpeg, awkward(file))).toBeLessThan(3);
    if (!colour) return;
    const quarter = sharp(jpeg).extract({ left: 0, top: 0, width: width >> 1, height: height >> 1 });
    const pixels = await quarter.raw().toBuffer();
    const mean = (channel: number) =>
      pixels.reduce((sum, level, at) => (at % 3 === channel ? sum + level : sum), 0) / (pixels.length / 3);
    // Pillow turns inks into light by subtraction, not through a press profile.
    const tolerance = converted === "CMYK" ? 40 : 2;
    expect(meanDifference(Uint8Array.from([0, 1, 2], mean), Uint8Array.from(colour))).toBeLessThan(tolerance);
  });

  it.each(UNUSABLE)("%s is refused as %s", async (file, reason, words) => {
    expect(await inspectPicture(awkward(file), {})).toEqual({
      ok: false,
      reason,
      detail: expect.stringContaining(words),
    });
  });

  it.each([2, 3, 4, 5, 6, 7, 8])("EXIF orientation %i agrees with orientation 1", async (orientation) => {
    const landscape = (number: number) => awkward(`exif-orientation/Landscape_${number}.jpg`);
    expect(await seenDifference(landscape(orientation), landscape(1))).toBeLessThan(1.5);
  });
});

describeWithData("camera-trap frames", () => {
  const frames = () =>
    list("camera-traps")
      .filter((file) => /\.jpe?g$/i.test(file))
      .map((file) => readFileSync(dataPath("camera-traps", file)));

  it("all keep their own bytes", async () => {
    expect(await Promise.all(frames().map(outcomeOf))).toEqual(Array(40).fill("kept"));
  });

  it("are all truncated when their last kilobyte is zeros", async () => {
    const spoilt = frames().map((bytes) => bytes.fill(0, bytes.length - 1024));
    expect(await Promise.all(spoilt.map(outcomeOf))).toEqual(Array(40).fill("truncated"));
  });
});
