/** CRC-32C, masked as TensorFlow masks it. */

const POLYNOMIAL = 0x82f63b78;
const MASK_DELTA = 0xa282ead8;
/** Below this many bytes, calling native code costs more than it saves. */
const NATIVE_FROM = 160;

let native: ((bytes: Uint8Array, before: number) => number) | undefined;
let table: Int32Array | undefined;

/** Makes long checksums about twenty times faster from here on. Their values are the same either way. */
export async function loadNativeChecksum(): Promise<void> {
  native ??= (await import("@node-rs/crc32")).crc32c;
}

function makeTable(): Int32Array {
  return Int32Array.from({ length: 256 }, (_, byte) => {
    let crc = byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? POLYNOMIAL : 0);
    return crc;
  });
}

function crc32c(bytes: Uint8Array, start: number, end: number, before = 0): number {
  if (native && end - start >= NATIVE_FROM) return native(bytes.subarray(start, end), before >>> 0);
  table ??= makeTable();
  let crc = ~before;
  for (let at = start; at < end; at++) crc = (crc >>> 8) ^ (table[(crc ^ (bytes[at] ?? 0)) & 0xff] ?? 0);
  return ~crc;
}

export function maskedChecksum(bytes: Uint8Array, start = 0, end = bytes.length): number {
  return masked(crc32c(bytes, start, end));
}

export function maskedChecksumOfAll(pieces: readonly Uint8Array[]): number {
  return masked(pieces.reduce((before, piece) => crc32c(piece, 0, piece.length, before), 0));
}

function masked(crc: number): number {
  return (((crc >>> 15) | (crc << 17)) + MASK_DELTA) >>> 0;
}
