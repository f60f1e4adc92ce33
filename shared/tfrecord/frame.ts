/** A frame is a record as a file holds it: a length, the length's checksum, the record, and the record's checksum. */
import { maskedChecksum, maskedChecksumOfAll } from "./checksum.js";

export const HEADER_BYTES = 12;
export const FOOTER_BYTES = 4;
export const FRAMING_BYTES = HEADER_BYTES + FOOTER_BYTES;

/** What goes before and after a record that is itself in pieces. */
export function frameEnds(record: readonly Uint8Array[]): [header: Buffer, footer: Buffer] {
  const [header, footer] = [Buffer.allocUnsafe(HEADER_BYTES), Buffer.allocUnsafe(FOOTER_BYTES)];
  header.writeBigUInt64LE(BigInt(record.reduce((length, piece) => length + piece.length, 0)), 0);
  header.writeUInt32LE(maskedChecksum(header, 0, 8), 8);
  footer.writeUInt32LE(maskedChecksumOfAll(record), 0);
  return [header, footer];
}

/** An uncompressed TFRecord file is these, one after another. */
export function frameRecord(record: Uint8Array): Buffer {
  const [header, footer] = frameEnds([record]);
  return Buffer.concat([header, record, footer]);
}

export function recordOf(frame: Buffer): Buffer {
  return frame.subarray(HEADER_BYTES, frame.length - FOOTER_BYTES);
}

/** The size of the frame that starts at `at`, or undefined if no sound header of a record under 4 GiB is there. */
export function frameSize(bytes: Buffer, at: number): number | undefined {
  // A search for a header looks at every byte, and the zeros spare it most of the checksums.
  if (at + HEADER_BYTES > bytes.length || bytes.readUInt32LE(at + 4) !== 0) return undefined;
  return isSoundHeader(bytes, at) ? bytes.readUInt32LE(at) + FRAMING_BYTES : undefined;
}

export function isSoundHeader(bytes: Buffer, at: number): boolean {
  return maskedChecksum(bytes, at, at + 8) === bytes.readUInt32LE(at + 8);
}
