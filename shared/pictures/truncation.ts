import type { Format } from "./sniff.js";
import { readTiffTags, TIFF_TAG } from "./tiff-tags.js";

/** Whether a file is shorter than its own structure says. Decoders' messages do not tell that apart from damage. */
export function isCutShort(bytes: Buffer, format: Format): boolean {
  switch (format) {
    case "PNG":
      return !bytes.includes("IEND");
    case "WebP":
      return isWebpCutShort(bytes);
    case "GIF":
      return isGifCutShort(bytes);
    case "AVIF":
      return isAvifCutShort(bytes);
    default:
      return isTiffCutShort(bytes);
  }
}

/** Follows the blocks to the end of the first frame, which is the only one used. */
function isGifCutShort(bytes: Buffer): boolean {
  const paletteBytes = (flags = 0): number => (flags & 0x80 ? 6 << (flags & 7) : 0);
  let at = 13 + paletteBytes(bytes[10]);
  while (at < bytes.length) {
    const isFrame = bytes[at] === 0x2c;
    at += isFrame ? 11 + paletteBytes(bytes[at + 9]) : 2;
    while (bytes[at]) at += 1 + bytes.readUInt8(at);
    at++;
    // Zero padding also ends a frame, but no block starts with a zero.
    if (isFrame) return at > bytes.length || bytes[at] === 0;
  }
  return true;
}

function isWebpCutShort(bytes: Buffer): boolean {
  const blankSector = Buffer.alloc(512);
  for (let at = 12; at + 8 <= bytes.length; ) {
    const end = at + 8 + bytes.readUInt32LE(at + 4);
    const isLossy = bytes.toString("latin1", at, at + 4) === "VP8 ";
    if (isLossy && bytes.subarray(at, end).subarray(-blankSector.length).equals(blankSector)) return true;
    at = end + (end % 2);
  }
  return bytes.readUInt32LE(4) + 8 > bytes.length;
}

function isAvifCutShort(bytes: Buffer): boolean {
  let at = 0;
  while (at + 8 <= bytes.length) {
    const boxBytes = bytes.readUInt32BE(at);
    if (boxBytes < 8) return false;
    at += boxBytes;
  }
  return at !== bytes.length;
}

function isTiffCutShort(bytes: Buffer): boolean {
  const tags = readTiffTags(bytes);
  if (!tags) return true;
  const lastOffset = tags.get(TIFF_TAG.stripOffsets) ?? tags.get(TIFF_TAG.tileOffsets) ?? 0;
  return lastOffset + (tags.get(TIFF_TAG.stripBytes) ?? tags.get(TIFF_TAG.tileBytes) ?? 0) > bytes.length;
}
