/** The readers of headers and JPEG scans, against libvips and on damaged files. */
import fc from "fast-check";
import sharp from "sharp";
import { expect, it } from "vitest";
import { inspectPicture } from "../../shared/pictures/index.js";
import { auditJpeg } from "../../shared/pictures/jpeg/audit.js";
import { readFrame, readLayout } from "../../shared/pictures/jpeg/segments.js";
import { openPicture } from "../../shared/pictures/open.js";
import { sniffFormat } from "../../shared/pictures/sniff.js";
import { isCutShort } from "../../shared/pictures/truncation.js";
import { itSurvivesFuzzing } from "../support/fuzz.js";
import { bmp, flat, noise, outcomeOf, repeat, tiff } from "./samples.js";

const SEEDED = { seed: 1, numRuns: 25 };
const side = fc.integer({ min: 8, max: 48 });
const share = fc.double({ min: 0.05, max: 0.95, noNaN: true });
const grain = (width = 16, height = 16) => sharp(noise(1, width * height * 3), { raw: { width, height, channels: 3 } });

it("finds the size and every block of any JPEG that libjpeg writes, and misses them in a part of it", () => {
  const encoding = fc.record({
    quality: fc.integer({ min: 1, max: 100 }),
    progressive: fc.boolean(),
    optimiseCoding: fc.boolean(),
    chromaSubsampling: fc.constantFrom("4:2:0", "4:4:4"),
  });
  const space = fc.constantFrom("srgb", "b-w");
  const property = fc.asyncProperty(
    side,
    side,
    encoding,
    space,
    share,
    async (width, height, options, colours, kept) => {
      const jpeg = await grain(width, height).toColourspace(colours).jpeg(options).toBuffer();
      const layout = readLayout(jpeg);
      const frame = readFrame(layout);
      expect(frame).toMatchObject({ width, height });
      expect(frame && auditJpeg(layout, frame, layout)).toBe("whole");
      expect(await outcomeOf(jpeg.subarray(0, jpeg.length * kept))).toBe("truncated");
    },
  );
  return fc.assert(property, SEEDED);
});

it.each(["PNG", "GIF", "WebP", "TIFF"] as const)("tells any whole %s from a part of it", (format) => {
  const property = fc.asyncProperty(side, side, share, async (width, height, kept) => {
    const file = await grain(width, height)
      .toFormat(format.toLowerCase() as "png", { effort: 1 })
      .toBuffer();
    expect(sniffFormat(file)).toBe(format);
    expect(isCutShort(file, format)).toBe(false);
    expect(isCutShort(file.subarray(0, Math.max(12, file.length * kept)), format)).toBe(true);
  });
  return fc.assert(property, { ...SEEDED, numRuns: 10 });
});

it("refuses a GIF of 81 megapixels, as it would be unpacked whole", async () => {
  const gif = await grain().gif({ effort: 1 }).toBuffer();
  const frameAt = gif.indexOf(Buffer.from("2c0000000010001000", "hex"));
  for (const at of [6, 8, frameAt + 5, frameAt + 7]) gif.writeUInt16LE(9000, at);
  expect(await outcomeOf(gif)).toBe("too-many-pixels");
});

/** A changed size can make a sound picture of many megapixels, which would only be slow. */
async function inspect(bytes: Buffer) {
  const { width, height } = await openPicture(bytes);
  if (width * height > 1e6) return;
  const first = await inspectPicture(bytes, {});
  if (first.ok && first.jpeg !== bytes) expect(await inspectPicture(first.jpeg, {})).toEqual(first);
}

itSurvivesFuzzing("JPEG", {
  samples: () =>
    Promise.all([
      grain().jpeg().toBuffer(),
      grain().jpeg({ progressive: true }).toBuffer(),
      grain().withMetadata({ orientation: 6 }).withIccProfile("p3").jpeg().toBuffer(),
      // Large enough for the quick check.
      flat("teal", 576, 576).jpeg().toBuffer(),
    ]),
  parse: inspect,
  quick: 60,
});

itSurvivesFuzzing("the other picture formats", {
  samples: async () => [
    ...(await Promise.all((["png", "gif", "webp", "tiff"] as const).map((to) => grain().toFormat(to).toBuffer()))),
    await grain().avif({ effort: 0 }).toBuffer(),
    bmp({ data: repeat([1, 2, 3], 64) }),
    bmp({ bits: 8, compression: 1, palette: [9, 9, 9, 0], data: [...repeat([8, 0, 0, 0], 8), 0, 1] }),
    tiff(Uint16Array, [0, 4000]),
    tiff(Float32Array, [0, 1]),
  ],
  parse: inspect,
  quick: 60,
});
