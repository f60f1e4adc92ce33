import { z } from "zod";
import { outcome } from "../../shared/define/pipeline.js";
import { gate } from "../../shared/registry/index.js";
import { rowCounts } from "../../shared/summary/index.js";

/** In a file of baskets, each item of a line is a row. */
export const embeddingsCounts = rowCounts.extend({
  items: z.int(),
  groups: z.int(),
  sourceItems: z.int(),
  sourceGroups: z.int(),
});
export type EmbeddingsCounts = z.infer<typeof embeddingsCounts>;

export const heldOutMetrics = z.object({
  /** How many groups had an item held out. */
  heldOut: z.int(),
  /** The share of them whose item was among the ten best matches for the rest of the group. */
  hitRate: z.number(),
  /** The same for the ten most popular items that the group lacks. */
  popularityHitRate: z.number(),
  lift: z.number(),
  /** The 95% confidence interval of `lift`. */
  liftInterval: z.tuple([z.number(), z.number()]),
});
export type HeldOutMetrics = z.infer<typeof heldOutMetrics>;

export const indexMetrics = z.object({
  index: z.enum(["exact", "usearch"]),
  /** At 20, against exact search. */
  recall: z.number(),
  /** The mean of single queries, in seconds. */
  latency: z.number(),
  queries: z.int(),
});

/** What a version's manifest records. Vectors that cannot be indexed have no figures for an index. */
export const versionMetrics = z.object({
  items: z.int(),
  dimensions: z.int(),
  ...heldOutMetrics.partial().shape,
  ...indexMetrics.partial().shape,
});

export const embeddingsOutcome = outcome.extend({
  counts: embeddingsCounts,
  metrics: versionMetrics.extend({ method: z.string(), gates: z.array(gate) }),
  outputs: z.object({
    version: z.string(),
    /** The version's folder, which `match` takes. */
    model: z.string(),
    embeddings: z.string(),
    tfrecords: z.string(),
    dropped: z.string(),
    report: z.string(),
  }),
});
export type EmbeddingsOutcome = z.infer<typeof embeddingsOutcome>;
