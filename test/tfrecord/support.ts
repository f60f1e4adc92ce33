import { collect } from "../../shared/collections/index.js";
import { maskedChecksum } from "../../shared/tfrecord/checksum.js";
import { type Damage, frameRecord, type ReadOptions, readRecords } from "../../shared/tfrecord/index.js";

export const hex = (text: string): Buffer => Buffer.from(text.replaceAll(" ", ""), "hex");

export function fileOf(records: ReadonlyArray<Uint8Array | string>): Buffer {
  return Buffer.concat(records.map((record) => frameRecord(Buffer.from(record))));
}

/** A sound header, with no record after it. */
export function headerOf(size: number): Buffer {
  const header = Buffer.alloc(12);
  header.writeBigUInt64LE(BigInt(size));
  header.writeUInt32LE(maskedChecksum(header, 0, 8), 8);
  return header;
}

export function recordsIn(file: Buffer, chunkBytes = 65_536, options?: ReadOptions): Promise<Buffer[]> {
  async function* bytes(): AsyncGenerator<Buffer> {
    for (let at = 0; at < file.length; at += chunkBytes) yield file.subarray(at, at + chunkBytes);
  }
  return collect(readRecords({ name: "a.tfrecord", bytes }, options));
}

export async function salvage(file: Buffer, chunkBytes?: number): Promise<{ records: string[]; damage: Damage[] }> {
  const damage: Damage[] = [];
  const records = await recordsIn(file, chunkBytes, { onDamage: (found) => damage.push(found) });
  return { records: records.map((record) => record.toString("latin1")), damage };
}

export function flipped(file: Buffer, at: number): Buffer {
  const copy = Buffer.from(file);
  copy.writeUInt8(copy.readUInt8(at) ^ 0x40, at);
  return copy;
}
