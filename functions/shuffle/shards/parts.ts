/** A part is a stretch of one shard, deflated. A sorted range gives a part to each shard that it reaches. */
import { randomUUID } from "node:crypto";
import { pMapIterable } from "p-map";
import { z } from "zod";
import { sum } from "../../../shared/collections/index.js";
import { join } from "../../../shared/locations/index.js";
import type { Run } from "../../../shared/runs/run.js";
import { ClassTally, classCounts } from "../classes.js";
import { LIMITS } from "../limits.js";
import { bodyAt, copiesAt, HEAD_BYTES, isPackedAt, labelAt, sizeAt, unpack } from "../sorting/entry.js";
import type { EntryTable } from "../sorting/table.js";
import { DEFLATES_AT_ONCE, type Deflate, type Deflated } from "./deflate.js";
import { combine, NOTHING } from "./gzip.js";
import { type Layout, shardOf, startOf } from "./layout.js";

/** `size` and `crc` are of the uncompressed bytes, and `stored` is the object's size. The shard has it `times` over. */
export const partObject = z.object({ name: z.string(), stored: z.int(), size: z.int(), crc: z.int(), times: z.int() });
export type PartObject = z.infer<typeof partObject>;

/** Its records and classes count all of its times. */
export const part = z.object({ shard: z.int(), object: partObject, records: z.int(), classes: classCounts });
export type Part = z.infer<typeof part>;

export const partLocation = (run: Run, name: string): string => join(run.scratch, "parts", name);

/** Entries by their offsets, and how many copies of each the part holds. */
export interface Draft {
  shard: number;
  times: number;
  offsets: number[];
  copies: number[];
}

/** Deals a range's records to their shards, from the rank of its first. */
export function draftParts(table: EntryTable, firstRank: number, layout: Layout, dropDuplicates: boolean): Draft[] {
  const drafts: Draft[] = [];
  let [rank, shard, shardEnd] = [firstRank, 0, 0];
  for (const at of table.sorted()) {
    // A record with very many copies is written a rangeful of times, and the shard repeats that object.
    const rangeful = Math.ceil(LIMITS.rangeBytes.most / sizeAt(table.bytes, at));
    for (let left = dropDuplicates ? 1 : copiesAt(table.bytes, at); left > 0; ) {
      if (rank >= shardEnd) {
        shard = shardOf(layout, rank);
        shardEnd = startOf(layout, shard + 1);
      }
      const fitting = Math.min(left, shardEnd - rank);
      const times = Math.max(1, Math.floor(fitting / rangeful));
      const copies = times > 1 ? rangeful : fitting;
      let draft = drafts.at(-1);
      if (draft?.shard !== shard || draft.times > 1 || times > 1) {
        draft = { shard, times, offsets: [], copies: [] };
        drafts.push(draft);
      }
      draft.offsets.push(at);
      draft.copies.push(copies);
      rank += copies * times;
      left -= copies * times;
    }
  }
  return drafts;
}

/** Large records as they were packed, and between them blocks of small ones that have yet to be deflated. */
function* blocksOf(table: EntryTable, { offsets, copies }: Draft): Generator<Buffer | Deflated> {
  const { bytes } = table;
  // Parts share the table's block, so it is empty at every yield.
  for (let index = 0; index < offsets.length; index++) {
    const at = offsets[index] ?? 0;
    const packed = isPackedAt(bytes, at);
    for (let copy = copies[index] ?? 0; copy > 0; copy--) {
      if (table.gathered >= LIMITS.blockBytes || (packed && table.gathered > 0)) yield table.takeBlock();
      if (packed) yield unpack(bodyAt(bytes, at));
      else table.gather(at + HEAD_BYTES, at + sizeAt(bytes, at));
    }
  }
  if (table.gathered > 0) yield table.takeBlock();
}

export async function writePart(run: Run, table: EntryTable, draft: Draft, deflate: Deflate): Promise<Part> {
  const { shard, times, offsets, copies } = draft;
  let checked = NOTHING;
  let stored = 0;
  async function* content(): AsyncGenerator<Buffer> {
    const finish = (block: Buffer | Deflated): Deflated | Promise<Deflated> =>
      "crc" in block ? block : deflate(block);
    let gathered: Buffer[] = [];
    let given = 0;
    for await (const block of pMapIterable(blocksOf(table, draft), finish, { concurrency: DEFLATES_AT_ONCE })) {
      checked = combine(checked, block);
      stored += block.bytes.length;
      gathered.push(block.bytes);
      if (stored - given < LIMITS.blockBytes / 4) continue;
      yield Buffer.concat(gathered);
      [gathered, given] = [[], stored];
    }
    yield Buffer.concat(gathered);
  }
  const name = randomUUID();
  await run.context.objects.write(partLocation(run, name), content());

  const classes = new ClassTally();
  offsets.forEach((at, index) => {
    classes.add(labelAt(table.bytes, at), (copies[index] ?? 0) * times);
  });
  return {
    shard,
    object: { name, stored, ...checked, times },
    records: sum(copies) * times,
    classes: classes.toJSON(),
  };
}
