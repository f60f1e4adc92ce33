/** A frame is a record as a file holds it: a length, the length's checksum, the record, and the record's checksum. */
import { loadNativeChecksum, maskedChecksum, maskedChecksumOfAll } from "./checksum.js";

export const HEADER_BYTES = 12;
export const FOOTER_BYTES = 4;
export const FRAMING_BYTES = HEADER_BYTES + FOOTER_BYTES;

/** A frame in three pieces, for a record that is too large to copy. */
export function frameParts(record: Uint8Array): [header: Buffer, record: Uint8Array, footer: Buffer] {
  const [header, footer] = frameEnds([record]);
  return [header, record, footer];
}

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
  return Buffer.concat(frameParts(record));
}

/** The bytes of an uncompressed TFRecord file. Faster than `frameRecord` alone, as it loads the native checksum. */
export async function* frameRecords(records: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<Buffer> {
  await loadNativeChecksum();
  for await (const record of records) yield frameRecord(record);
}

export function recordOf(frame: Buffer): Buffer {
  return frame.subarray(HEADER_BYTES, frame.length - FOOTER_BYTES);
}

/** The size of the frame that starts at `at`, or undefined if no sound header is there. Records end at 2 GiB. */
export function frameSize(bytes: Buffer, at: number): number | undefined {
  if (at + HEADER_BYTES > bytes.length || bytes.readUInt32LE(at + 4) !== 0) return undefined;
  const length = bytes.readInt32LE(at);
  if (length < 0 || maskedChecksum(bytes, at, at + 8) !== bytes.readUInt32LE(at + 8)) return undefined;
  return length + FRAMING_BYTES;
}
