/** A spill is one object: entries in order of key, and then an index of where each bucket starts. */
import { randomUUID } from "node:crypto";
import pMap from "p-map";
import { z } from "zod";
import { PermanentError } from "../../../shared/errors/index.js";
import { join } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import type { Run } from "../../../shared/runs/run.js";
import { LIMITS } from "../limits.js";
import { bucketAt, sizeAt } from "./entry.js";
import { EntryTable } from "./table.js";

/** The buckets from `from` up to, and not including, `to`. */
export const span = z.object({ from: z.int(), to: z.int() });
export type Span = z.infer<typeof span>;

export const spill = span.extend({ name: z.string(), indexAt: z.int() });
export type Spill = z.infer<typeof spill>;

const OFFSET_BYTES = 4;

const locationOf = (run: Run, name: string): string => join(run.scratch, "spills", name);

export function overlaps(a: Span, b: Span): boolean {
  return a.from < b.to && b.from < a.to;
}

/** The table must not be empty. */
export async function writeSpill(run: Run, table: EntryTable): Promise<Spill> {
  const { bytes, used } = table;
  const order = table.sorted();
  const [from, to] = [bucketAt(bytes, order[0] ?? 0), bucketAt(bytes, order.at(-1) ?? 0) + 1];

  async function* content(): AsyncGenerator<Buffer> {
    const index = new Uint32Array(to - from + 1).fill(used);
    let [bucket, written] = [from, 0];
    for (const at of order) {
      for (const own = bucketAt(bytes, at); bucket <= own; bucket++) index[bucket - from] = written;
      const size = sizeAt(bytes, at);
      const fits = size <= LIMITS.largeRecordBytes;
      if (table.gathered >= LIMITS.blockBytes || (table.gathered > 0 && !fits)) yield table.takeBlock();
      if (fits) table.gather(at, at + size);
      else yield bytes.subarray(at, at + size);
      written += size;
    }
    yield Buffer.concat([table.takeBlock(), new Uint8Array(index.buffer)]);
  }

  const name = randomUUID();
  await run.context.objects.write(locationOf(run, name), content());
  return { name, from, to, indexAt: used };
}

async function readExactly(objects: ObjectReader, uri: string, start: number, end: number): Promise<Buffer> {
  const bytes = await objects.read(uri, { start, end });
  if (bytes.length === end - start) return bytes;
  throw new PermanentError("damaged-scratch", `${uri} is shorter than it was written`, {
    fix: "Check the disk, then run the same command again.",
  });
}

/** Where the spill's entries of each bucket in the span start, and where the last of them end. */
export async function readIndex(run: Run, { name, from, to, indexAt }: Spill, wanted: Span): Promise<Uint32Array> {
  const place = (bucket: number): number => indexAt + (bucket - from) * OFFSET_BYTES;
  const [start, end] = [place(Math.max(from, wanted.from)), place(Math.min(to, wanted.to) + 1)];
  return new Uint32Array(
    Uint8Array.from(await readExactly(run.context.objects, locationOf(run, name), start, end)).buffer,
  );
}

/** Every entry of the span, from spills that overlap it. That takes two reads of each. */
export async function loadSpan(
  run: Run,
  spills: readonly Spill[],
  wanted: Span,
  capacity: number,
): Promise<EntryTable> {
  const table = new EntryTable(capacity);
  const load = async (one: Spill): Promise<void> => {
    const index = await readIndex(run, one, wanted);
    const [start = 0, end = 0] = [index[0], index.at(-1)];
    if (end > start) table.absorb(await readExactly(run.context.objects, locationOf(run, one.name), start, end));
  };
  await pMap(spills, load, { concurrency: 16 });
  return table;
}
