/** What became of every record, from the tasks' receipts. */
import { sum } from "../../shared/collections/index.js";
import type { Run } from "../../shared/runs/run.js";
import { ClassTally } from "./classes.js";
import type { ShuffleCounts } from "./outcome.js";
import type { ShuffleRequest } from "./request.js";
import { allScattered } from "./steps/plan.js";
import type { FileDamage } from "./steps/scatter.js";
import { sort } from "./steps/sort.js";

const DROPPED_ROWS = 10_000;

export async function account(
  run: Run<ShuffleRequest>,
  files: number,
  shards: Array<{ size: number }>,
): Promise<{ counts: ShuffleCounts; damage: FileDamage[] }> {
  const damage: FileDamage[] = [];
  let [sound, corrupt, truncated] = [0, 0, 0];
  for await (const scattered of allScattered(run)) {
    sound += scattered.records;
    corrupt += scattered.damaged.corrupt;
    truncated += scattered.damaged.truncated;
    damage.push(...scattered.damage.slice(0, DROPPED_ROWS - damage.length));
  }
  const classes = new ClassTally();
  let [distinct, records, uncompressedBytes] = [0, 0, 0];
  for await (const sorted of sort.outputs(run, "sort")) {
    distinct += sorted.distinct.records;
    for (const part of sorted.parts ?? []) {
      classes.addAll(part.classes);
      records += part.records;
      uncompressedBytes += part.object.size * part.object.times;
    }
  }
  const expected = run.request.dropDuplicates ? distinct : sound;
  if (records !== expected) throw new Error(`The shards hold ${records} records, and should hold ${expected}`);
  const counts = {
    files,
    read: sound + corrupt + truncated,
    records,
    leftOut: { duplicate: sound - records, corrupt, truncated },
    duplicates: sound - distinct,
    shards: shards.length,
    bytes: sum(shards.map(({ size }) => size)),
    uncompressedBytes,
    ...classes.toJSON(),
  };
  return { counts, damage };
}
