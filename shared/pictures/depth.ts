import type { Metadata, Sharp } from "sharp";
import { checkSize, MAX_UNPACKED_PIXELS } from "./limits.js";
import { loadSharp } from "./load-sharp.js";

/** The brightest values of 8-, 10-, 12-, 14- and 16-bit sensors. */
const SENSOR_WHITES = [255, 1023, 4095, 16383, 65535];

/**
 * Scientific cameras store 10 to 14 bits in 16, and floats have no agreed range, so a plain cast would give a black or
 * a white picture. White is taken to be the smallest usual limit that holds every sample.
 */
export async function toEightBits(open: () => Sharp, metadata: Metadata): Promise<() => Sharp> {
  if (metadata.depth === "uchar") return open;
  if (metadata.depth !== "ushort" && metadata.depth !== "short") return rescaleInMemory(open, metadata);
  // AVIF declares its depth, and libvips has already scaled it.
  if (metadata.format === "heif" || metadata.space === "cmyk") return open;
  const colours = (await open().stats()).channels.slice(0, metadata.hasAlpha ? -1 : undefined);
  const black = Math.min(0, ...colours.map(({ min }) => min));
  const brightest = Math.max(0, ...colours.map(({ max }) => max));
  const white = black < 0 ? brightest : (SENSOR_WHITES.find((limit) => limit >= brightest) ?? brightest);
  const gain = 65535 / (white - black);
  return gain === 1 && black === 0 ? open : (): Sharp => open().linear(gain, -black * gain);
}

async function rescaleInMemory(open: () => Sharp, metadata: Metadata): Promise<() => Sharp> {
  checkSize(metadata, MAX_UNPACKED_PIXELS / metadata.channels);
  const sharp = await loadSharp();
  const { data, info } = await open()
    .toColourspace(metadata.space)
    .raw({ depth: "float" })
    .toBuffer({ resolveWithObject: true });
  const samples = new Float32Array(data.buffer, data.byteOffset, data.length / 4);
  const { width, height, channels } = info;
  const isAlpha = (index: number): boolean => channels % 2 === 0 && index % channels === channels - 1;

  const colour = usualRange(samples, (index) => !isAlpha(index));
  const alpha = usualRange(samples, isAlpha);
  const pixels = new Uint8ClampedArray(samples.length);
  for (let index = 0; index < samples.length; index++) {
    const [black, white] = isAlpha(index) ? alpha : colour;
    pixels[index] = (((samples[index] ?? 0) - black) * 255) / (white - black);
  }
  return (): Sharp => sharp(pixels, { raw: { width, height, channels } });
}

function usualRange(samples: Float32Array, counts: (index: number) => boolean): [black: number, white: number] {
  let [low, high] = [0, 0];
  for (let index = 0; index < samples.length; index++) {
    const sample = samples[index] ?? 0;
    // Maps mark missing data with NaN or with a number near the type's limit.
    if (!(Math.abs(sample) < 1e30) || !counts(index)) continue;
    low = Math.min(low, sample);
    high = Math.max(high, sample);
  }
  // Resampling overshoots a little, which must not tip a picture into the next range.
  if (low < -0.1 * high) return [low, high];
  if (high <= 1.1) return [0, 1];
  const white = SENSOR_WHITES.find((limit) => limit * 1.1 >= high) ?? high;
  return [0, high < white / 4 ? high : white];
}
