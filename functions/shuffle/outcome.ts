import { z } from "zod";
import { outcome } from "../../shared/define/pipeline.js";
import { classCounts } from "./classes.js";

export const shuffleCounts = classCounts.extend({
  files: z.int(),
  /** Always `records` plus the sum of `leftOut`. */
  read: z.int(),
  /** What the shards hold. */
  records: z.int(),
  /** A damaged place counts once, however many records it may hide. */
  leftOut: z.object({ duplicate: z.int(), corrupt: z.int(), truncated: z.int() }),
  /** Records with the same bytes as an earlier one, whether they were kept or not. */
  duplicates: z.int(),
  shards: z.int(),
  /** The shards' size, and their size when uncompressed. */
  bytes: z.int(),
  uncompressedBytes: z.int(),
});
export type ShuffleCounts = z.infer<typeof shuffleCounts>;

export const shuffleOutcome = outcome.extend({
  counts: shuffleCounts,
  metrics: z.object({
    /** How far the shards' classes are from the whole set's, from 0 to 1. It takes two shards and two classes. */
    mixing: z.object({ mean: z.number(), worst: z.number(), byChance: z.number() }).optional(),
  }),
  outputs: z.object({
    /** A pattern that matches the shards. */
    shards: z.string(),
    config: z.string().optional(),
    exampleInfo: z.string().optional(),
    dropped: z.string().optional(),
    report: z.string(),
  }),
});
export type ShuffleOutcome = z.infer<typeof shuffleOutcome>;
