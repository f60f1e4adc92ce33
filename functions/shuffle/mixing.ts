/** How far each shard's classes are from those of the whole set. */
import { sum } from "../../shared/collections/index.js";
import { type ClassCounts, ClassTally } from "./classes.js";
import type { ShuffleOutcome } from "./outcome.js";
import type { Part } from "./shards/parts.js";

/** Records with no label count as one more class, under this name. */
export const NO_LABEL = "no label";

export interface ShardMix {
  shard: number;
  records: number;
  /** The records of each class that was asked about. */
  shown: number[];
  /** The share of its records that would have to change class for it to match the whole: total variation distance. */
  distance: number;
  /** The mean distance of that many records drawn at random. */
  chance: number;
}

export function sizesOf({ perClass, unlabelled }: ClassCounts): Map<string, number> {
  const sizes = new Map(perClass.map(({ label, records }) => [label, records]));
  return unlabelled > 0 ? sizes.set(NO_LABEL, unlabelled) : sizes;
}

/** Half the mean absolute deviation of each class's share, which is twice the share itself for a very rare class. */
function distanceByChance(whole: Map<string, number>, total: number, drawn: number): number {
  const spread = (1 - drawn / total) / (2 * Math.PI * drawn);
  const ofClass = (share: number): number => Math.min(share * (1 - share), Math.sqrt(share * (1 - share) * spread));
  return sum([...whole.values()].map((records) => ofClass(records / total)));
}

/** Parts come in order, so only one shard's classes are held at a time. An empty shard has no mix. */
export async function measureMixing(
  parts: AsyncIterable<Part>,
  classes: ClassCounts,
  labels: readonly string[],
): Promise<ShardMix[]> {
  const whole = sizesOf(classes);
  const total = sum(whole.values());
  const chances = new Map<number, number>();
  const mixOf = (shard: number, tally: ClassTally): ShardMix => {
    const own = sizesOf(tally.toJSON());
    const records = sum(own.values());
    const chance = chances.get(records) ?? distanceByChance(whole, total, records);
    chances.set(records, chance);
    const excesses = [...own].map(([label, count]) => Math.max(0, count / records - (whole.get(label) ?? 0) / total));
    return { shard, records, shown: labels.map((label) => own.get(label) ?? 0), distance: sum(excesses), chance };
  };

  const mixes: ShardMix[] = [];
  let open = { shard: 0, tally: new ClassTally() };
  for await (const part of parts) {
    if (part.shard !== open.shard) {
      mixes.push(mixOf(open.shard, open.tally));
      open = { shard: part.shard, tally: new ClassTally() };
    }
    open.tally.addAll(part.classes);
  }
  return [...mixes, mixOf(open.shard, open.tally)];
}

export function summariseMixing(mixes: ShardMix[]): ShuffleOutcome["metrics"]["mixing"] {
  return {
    mean: sum(mixes.map(({ distance }) => distance)) / mixes.length,
    worst: mixes.reduce((worst, { distance }) => Math.max(worst, distance), 0),
    byChance: sum(mixes.map(({ chance }) => chance)) / mixes.length,
  };
}
