/** A part is a run of whole records that one task wrote. A file of the result is one part, or several joined. */
import { createHash } from "node:crypto";
import pMap from "p-map";
import { z } from "zod";
import { join } from "../../../shared/locations/index.js";
import type { Objects } from "../../../shared/ports/objects.js";
import { FRAMING_BYTES, frameEnds, HEADER_BYTES, loadNativeChecksum } from "../../../shared/tfrecord/index.js";

export const FILE_BYTES = 100e6;
/** Smaller records are gathered into writes of this size, and larger ones are written as they are. */
const WRITE_BYTES = 2 ** 20;

export const part = z.object({ uri: z.string(), records: z.int(), size: z.int(), digest: z.string() });
export type Part = z.infer<typeof part>;

/** Where one record's own bytes are. */
export const sample = z.object({ id: z.string(), uri: z.string(), start: z.int(), end: z.int() });
export type Sample = z.infer<typeof sample>;
export const SAMPLES = 2;

export interface Writable {
  row: { id: string };
  record: Uint8Array[];
  content: string;
}

/** The same bytes, with each run of small pieces as one. Large ones are not copied, and nor is `kept`. */
export function joinSmall(pieces: Uint8Array[], kept?: Uint8Array): Uint8Array[] {
  const joined: Uint8Array[] = [];
  let start = 0;
  for (let at = 0; at <= pieces.length; at++) {
    const piece = pieces[at];
    if (piece && piece !== kept && piece.length < WRITE_BYTES) continue;
    if (at > start) joined.push(Buffer.concat(pieces.slice(start, at)));
    if (piece) joined.push(piece);
    start = at + 1;
  }
  return joined;
}

/**
 * Asks for a record only once the one before it is on its way, so a large record is never held beside the next.
 * `afterLast` runs once the records have ended, while the last parts may still be waiting for the disk.
 */
export async function writeParts(
  records: AsyncIterable<Writable>,
  batchSize: number | undefined,
  objects: Objects,
  folder: string,
  afterLast = async (): Promise<void> => {},
): Promise<{ parts: Part[]; samples: Sample[] }> {
  await loadNativeChecksum();
  const source = records[Symbol.asyncIterator]();
  const [parts, samples]: [Part[], Sample[]] = [[], []];
  let ended = false;

  async function* chunksOf(into: Part): AsyncGenerator<Uint8Array> {
    const hash = createHash("sha256");
    const gathered: Uint8Array[] = [];
    let written = 0;
    while (batchSize === undefined ? into.size < FILE_BYTES : into.records < batchSize) {
      const next = await source.next();
      ended = next.done === true;
      if (next.done) break;
      const { row, record, content } = next.value;
      const [header, footer] = frameEnds(record);
      const length = header.readUInt32LE();
      // The input's digest and the record's length and checksum pin the record, without hashing its bytes again.
      hash.update(`${row.id}\n${content}\n${length}\n${footer.readUInt32LE()}\n`);
      const start = into.size + HEADER_BYTES;
      if (samples.length < SAMPLES) samples.push({ id: row.id, uri: into.uri, start, end: start + length });
      into.records++;
      into.size += length + FRAMING_BYTES;
      gathered.push(header, ...record, footer);
      if (into.size - written < WRITE_BYTES) continue;
      written = into.size;
      yield* joinSmall(gathered.splice(0));
    }
    into.digest = hash.digest("hex");
    if (gathered.length > 0) yield Buffer.concat(gathered);
  }

  /** A small part is handed on whole, so that its wait for the disk overlaps the encoding of the next. */
  async function* writes(): AsyncGenerator<() => Promise<void>> {
    while (!ended) {
      const into = { uri: join(folder, `${parts.length}.tfrecord`), records: 0, size: 0, digest: "" };
      const chunks = chunksOf(into);
      const first = await chunks.next();
      if (first.done) break;
      parts.push(into);
      if (into.digest) yield () => objects.write(into.uri, first.value);
      else await objects.write(into.uri, prepend(first.value, chunks));
    }
    yield afterLast;
  }

  try {
    await pMap(writes(), (write) => write(), { concurrency: 8 });
  } finally {
    await source.return?.();
  }
  return { parts, samples };
}

async function* prepend(first: Uint8Array, rest: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield first;
  yield* rest;
}
