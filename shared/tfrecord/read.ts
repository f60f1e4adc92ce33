import type { ByteSource } from "../archives/source.js";
import { InputError } from "../errors/index.js";
import { formatBytes, formatNumber } from "../text/index.js";
import { loadNativeChecksum } from "./checksum.js";
import { BrokenStream, type Compression, compressionOf, inflate } from "./compression.js";
import { type Damage, FrameCutter } from "./cutter.js";
import { HEADER_BYTES, recordOf } from "./frame.js";
import { MAX_RECORD_BYTES } from "./limits.js";

export interface ReadOptions {
  /** With this, damage is reported and passed over. Without it, damage fails the read. */
  onDamage?: (damage: Damage) => void;
  /** Detected from the content unless given. */
  compression?: Compression;
  /** To read a stretch of a file, or to learn where the read ended. */
  cutter?: FrameCutter;
}

export function describeDamage(file: string, { record, offset, kind, detail }: Damage): string {
  return `Record ${formatNumber(record)} of ${file}, at uncompressed offset ${offset}, is ${kind}: ${detail}`;
}

export function damagedRecord(file: string, damage: Damage, fix = "Copy or make the file again."): InputError {
  return new InputError(`${damage.kind}-record`, describeDamage(file, damage), { fix });
}

function recordTooLarge(file: string, { position, oversize = 0, maxRecordBytes }: FrameCutter): InputError {
  const record = `The record at uncompressed offset ${position.offset} of ${file}`;
  const limit = `${formatNumber(maxRecordBytes / 2 ** 20)} MiB`;
  const elsewhere = oversize <= MAX_RECORD_BYTES ? ", or run on one machine" : "";
  return new InputError("record-too-large", `${record} is ${formatBytes(oversize)}, and the limit is ${limit}`, {
    fix: `Write its data as several records${elsewhere}.`,
  });
}

async function* uncompressed(source: ByteSource, known: Compression | undefined): AsyncGenerator<Buffer> {
  const chunks = source.bytes()[Symbol.asyncIterator]();
  const start: Buffer[] = [];
  async function* all(): AsyncGenerator<Buffer> {
    yield* start.splice(0);
    for (let next = await chunks.next(); !next.done; next = await chunks.next()) yield next.value;
  }
  try {
    for (let size = 0; size < HEADER_BYTES; ) {
      const next = await chunks.next();
      if (next.done) break;
      start.push(next.value);
      size += next.value.length;
    }
    const head = Buffer.concat(start.map((chunk) => chunk.subarray(0, HEADER_BYTES)));
    const compression = known ?? compressionOf(head);
    yield* compression === "none" ? all() : inflate(all(), compression);
  } finally {
    await chunks.return?.();
  }
}

/** Verified frames, many at a time, for readers to whom a promise for each record would be the main cost. */
export async function* readFrames(source: ByteSource, options: ReadOptions = {}): AsyncGenerator<Buffer[]> {
  const { cutter = new FrameCutter(), onDamage } = options;
  const report = (damage: Damage): void => {
    if (!onDamage) throw damagedRecord(source.name, damage);
    onDamage(damage);
  };
  await loadNativeChecksum();
  try {
    for await (const chunk of uncompressed(source, options.compression)) {
      let frames: Buffer[] = [];
      for (const found of cutter.cut(chunk)) {
        if (found instanceof Uint8Array) {
          frames.push(found);
          continue;
        }
        if (frames.length > 0) yield frames;
        frames = [];
        report(found);
      }
      if (frames.length > 0) yield frames;
      if (cutter.oversize !== undefined) throw recordTooLarge(source.name, cutter);
      if (cutter.stopped) return;
    }
  } catch (error) {
    if (!(error instanceof BrokenStream)) throw error;
    report({ ...cutter.position, kind: error.kind, detail: error.message });
    return;
  }
  const cutShort = cutter.end();
  if (cutShort) report(cutShort);
}

/** A file's records, with both checksums verified, however the file is compressed. */
export async function* readRecords(source: ByteSource, options: ReadOptions = {}): AsyncGenerator<Buffer> {
  for await (const frames of readFrames(source, options)) {
    for (const frame of frames) yield recordOf(frame);
  }
}
