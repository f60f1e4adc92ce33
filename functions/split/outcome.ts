import { z } from "zod";
import { outcome } from "../../shared/define/pipeline.js";
import { rowCounts } from "../../shared/summary/index.js";

const size = z.object({ files: z.int(), bytes: z.int(), groups: z.int() });

export const splitCounts = rowCounts.extend({
  train: z.int(),
  validation: z.int(),
  test: z.int(),
  sizes: z.object({ train: size, validation: size, test: size }),
  /** Groups that given splits have divided. */
  dividedGroups: z.int(),
  /** Contents that are in more than one split. */
  identicalContents: z.int(),
});
export type SplitCounts = z.infer<typeof splitCounts>;

export const splitOutcome = outcome.extend({
  counts: splitCounts,
  outputs: z.object({
    train: z.string(),
    validation: z.string(),
    test: z.string(),
    manifest: z.string(),
    dropped: z.string(),
    /** Only when some content is in more than one split. */
    identical: z.string().optional(),
    report: z.string(),
  }),
});
export type SplitOutcome = z.infer<typeof splitOutcome>;
