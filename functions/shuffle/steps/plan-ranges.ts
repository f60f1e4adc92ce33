import pMap from "p-map";
import { z } from "zod";
import { collect, inBatches, sum } from "../../../shared/collections/index.js";
import { InputError } from "../../../shared/errors/index.js";
import type { Run } from "../../../shared/runs/run.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { LIMITS, shareOf } from "../limits.js";
import { type ShuffleRequest, shuffleRequest } from "../request.js";
import { layoutFor } from "../shards/layout.js";
import { overlaps, readIndex, type Spill } from "../sorting/spill.js";
import { type Range, Tally } from "../sorting/tally.js";
import { allScattered } from "./plan.js";
import { sort } from "./sort.js";

const RANGES_WANTED = 24;
const PARALLEL = { concurrency: 16 };

type RangeItem = Range & { spills: Spill[]; firstRank: number };

/**
 * Plans one pass over the spills in each round: `merge` if there are too many for every range to read them all, `count`
 * if duplicates are to go, since shards are cut by the number of records that stay, and last of all `sort`.
 */
export const planRanges = defineRunStep({
  name: "shuffle-plan-ranges",
  title: "Planning the sort",
  memoryMiB: 1024,
  timeoutSeconds: 1800,
  reads: [],
  writes: ["scratch"],
  uses: [],
  request: shuffleRequest,
  result: z.object({ stage: z.string() }),
  answer: ({ stage }) => ({ stage }),

  async run(run, _context, round) {
    const found = { spills: [] as Spill[], tallies: [] as string[], bytes: 0 };
    for await (const { spills, tally, bytes } of allScattered(run)) {
      for (const one of spills) found.spills.push(one);
      found.tallies.push(tally);
      found.bytes += bytes;
    }
    if (found.bytes === 0) {
      throw new InputError("no-records", `There are no records in ${run.request.inputPatternList.join(", ")}`, {
        fix: "Check that the program that made the files ran to its end.",
      });
    }
    const merges = found.spills.length > 2 * LIMITS.mergeWidth;
    if (merges && round === 1) return planMerge(run, found.spills);

    const spills = merges
      ? (await collect(sort.outputs(run, "merge"))).flatMap(({ merged }) => merged ?? [])
      : found.spills;
    const tally = new Tally();
    await pMap(found.tallies, (name) => tally.addSaved(run, name), PARALLEL);
    const ranges = rangesOver(spills, tally, shareOf(tally.weight, RANGES_WANTED, LIMITS.rangeBytes));
    if (!run.request.dropDuplicates) return planSort(run, ranges, found.bytes);
    if (round === (merges ? 2 : 1)) {
      await sort.plan(run, "count", { pass: "count" }, ranges, { title: "Finding duplicates" });
      return { stage: "count" };
    }
    const counts = (await collect(sort.outputs(run, "count"))).map(({ distinct }) => distinct);
    const distinct = ranges.map((range, index) => ({ ...range, records: counts[index]?.records ?? 0 }));
    return planSort(run, distinct, sum(counts.map(({ bytes }) => bytes)));
  },
});

function rangesOver(spills: Spill[], tally: Tally, target: number): RangeItem[] {
  return tally
    .ranges(target)
    .map((range) => ({ ...range, firstRank: 0, spills: spills.filter((one) => overlaps(one, range)) }));
}

/** Each group of spills becomes as many again, but of narrow spans, so that a range reads only one or two of them. */
async function planMerge(run: Run, spills: Spill[]): Promise<{ stage: string }> {
  const items: RangeItem[] = [];
  for await (const group of inBatches(spills, LIMITS.mergeWidth)) {
    const tally = new Tally();
    const weigh = async (one: Spill): Promise<void> => {
      const index = await readIndex(run, one, one);
      for (let at = 1; at < index.length; at++) tally.add(one.from + at - 1, (index[at] ?? 0) - (index[at - 1] ?? 0));
    };
    await pMap(group, weigh, PARALLEL);
    items.push(...rangesOver(group, tally, LIMITS.spillBytes));
  }
  await sort.plan(run, "merge", { pass: "merge" }, items, { title: "Merging records" });
  return { stage: "merge" };
}

async function planSort(run: Run<ShuffleRequest>, ranges: RangeItem[], bytes: number): Promise<{ stage: string }> {
  let records = 0;
  for (const range of ranges) {
    range.firstRank = records;
    records += range.records;
  }
  await sort.plan(run, "sort", { pass: "sort", layout: layoutFor(run.request, records, bytes) }, ranges);
  return { stage: "sort" };
}
