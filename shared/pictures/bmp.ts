import type { Sharp } from "sharp";
import { checkSize, MAX_UNPACKED_PIXELS } from "./limits.js";
import { loadSharp } from "./load-sharp.js";
import type { Picture } from "./picture.js";
import { corrupt, truncated, unsupported } from "./rejection.js";

/** Where the header keeps each field. */
const AT = { dataOffset: 10, headerBytes: 14, width: 18, height: 22, bits: 28, compression: 30, dataBytes: 34 };
const WINDOWS_HEADER_BYTES = [40, 52, 56, 108, 124];
const COMPRESSION = { none: 0, runs8: 1, runs4: 2, bitFields: 3, alphaBitFields: 6 };

/** libvips has no BMP reader of its own. */
export async function openBmp(bytes: Buffer): Promise<Picture> {
  if (bytes.length < AT.dataBytes + 4) throw truncated("BMP");
  if (!WINDOWS_HEADER_BYTES.includes(bytes.readUInt32LE(AT.headerBytes))) throw unsupported("an OS/2 BMP");
  const width = bytes.readInt32LE(AT.width);
  // A negative height means that the rows run from the top.
  const height = Math.abs(bytes.readInt32LE(AT.height));
  if (width <= 0 || height === 0) throw corrupt("BMP");
  checkSize({ width, height }, MAX_UNPACKED_PIXELS);

  const compression = bytes.readUInt32LE(AT.compression);
  if (!Object.values(COMPRESSION).includes(compression)) throw unsupported("a BMP with an unusual compression");
  const hasRuns = compression === COMPRESSION.runs8 || compression === COMPRESSION.runs4;
  const rowBytes = Math.ceil((width * bytes.readUInt16LE(AT.bits)) / 32) * 4;
  const dataBytes = hasRuns ? bytes.readUInt32LE(AT.dataBytes) : rowBytes * height;
  if (bytes.readUInt32LE(AT.dataOffset) + dataBytes > bytes.length) throw truncated("BMP");

  const sharp = await loadSharp();
  const pixels = await decode(compression === COMPRESSION.none ? withoutMasks(bytes) : bytes);
  const render = (finish: (image: Sharp) => Sharp): Promise<Buffer> =>
    finish(sharp(pixels, { raw: { width, height, channels: 4 } }).flatten({ background: "white" })).toBuffer();
  return { width, height, obstacles: ["BMP"], note: "", render };
}

/** A long header has room for colour masks. An uncompressed file may leave them zero, and bmp-ts would paint it black. */
function withoutMasks(bytes: Buffer): Buffer {
  if (bytes.readUInt32LE(AT.headerBytes) === 40 || ![16, 32].includes(bytes.readUInt16LE(AT.bits))) return bytes;
  const copy = Buffer.from(bytes);
  copy.writeUInt32LE(40, AT.headerBytes);
  return copy;
}

async function decode(bytes: Buffer): Promise<Buffer> {
  const decoder = await import("bmp-ts");
  let pixels: Buffer;
  try {
    pixels = decoder.decode(bytes, { toRGBA: true }).data;
  } catch (cause) {
    throw corrupt("BMP", cause);
  }
  // A picture without transparency comes back with every alpha at zero.
  let at = 3;
  while (at < pixels.length && pixels[at] === 0) at += 4;
  if (at >= pixels.length) for (at = 3; at < pixels.length; at += 4) pixels[at] = 255;
  return pixels;
}
