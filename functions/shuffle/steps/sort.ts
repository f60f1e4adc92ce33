import pMap from "p-map";
import { z } from "zod";
import { defineTask } from "../../../shared/runs/tasks.js";
import { LIMITS } from "../limits.js";
import { shuffleRequest } from "../request.js";
import { deflaterAt } from "../shards/deflate.js";
import { layout } from "../shards/layout.js";
import { type Draft, draftParts, type Part, part, writePart } from "../shards/parts.js";
import { frameSizeAt, sizeAt } from "../sorting/entry.js";
import { loadSpan, span, spill, writeSpill } from "../sorting/spill.js";

/** Gathers one range of keys from the spills. It makes of them one larger spill, a count, or parts of shards. */
export const sort = defineTask({
  name: "shuffle-sort",
  title: "Sorting records",
  memoryMiB: 1024,
  timeoutSeconds: 540,
  reads: [],
  writes: ["scratch"],
  uses: [],
  request: shuffleRequest,
  unit: "ranges",
  itemsPerTask: 1,
  setup: z.discriminatedUnion("pass", [
    z.object({ pass: z.enum(["merge", "count"]) }),
    z.object({ pass: z.literal("sort"), layout }),
  ]),
  item: span.extend({ spills: z.array(spill), weight: z.int(), firstRank: z.int().default(0) }),
  output: z.object({
    distinct: z.object({ records: z.int(), bytes: z.int() }),
    merged: spill.optional(),
    parts: z.array(part).optional(),
  }),

  async run({ setup, items: [range], tick }, run) {
    if (!range) throw new Error("A sort task has one range");
    const table = await loadSpan(run, range.spills, range, Math.min(range.weight, 2 * LIMITS.rangeBytes.most));
    const distinct = { records: table.count, bytes: 0 };
    for (let at = 0; at < table.used; at += sizeAt(table.bytes, at)) {
      distinct.bytes += frameSizeAt(table.bytes, at);
    }
    const merged = setup.pass === "merge" ? await writeSpill(run, table) : undefined;
    let parts: Part[] | undefined;
    if (setup.pass === "sort") {
      const deflate = await deflaterAt(run.request.compressionLevel);
      const drafts = draftParts(table, range.firstRank, setup.layout, run.request.dropDuplicates);
      parts = await pMap(drafts, (draft: Draft) => writePart(run, table, draft, deflate), { concurrency: 4 });
    }
    tick();
    return { distinct, merged, parts };
  },
});
