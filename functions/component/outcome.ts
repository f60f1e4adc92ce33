import { z } from "zod";
import { outcome } from "../../shared/define/pipeline.js";
import { builtImage } from "./builders/builder.js";

/** An input or an output, as component.yaml has it. */
export const channel = z.object({
  name: z.string(),
  flag: z.string(),
  type: z.string(),
  description: z.string().optional(),
  optional: z.boolean(),
  default: z.json().optional(),
});
export type ChannelSummary = z.infer<typeof channel>;

export const componentOutcome = outcome.extend({
  /** Empty for a Dockerfile. `files` are the user's own, and `bytes` is the size of main.mjs. */
  counts: z.object({ inputs: z.int(), outputs: z.int(), files: z.int(), packages: z.int(), bytes: z.int() }).partial(),
  metrics: z.object({
    component: z.object({ name: z.string(), inputs: z.array(channel), outputs: z.array(channel) }).optional(),
    /** What had to be uploaded depends on earlier attempts, and so is only in the log. */
    image: builtImage.omit({ warnings: true, reused: true, blobs: true }).optional(),
  }),
  outputs: z
    .object({
      component: z.string(),
      ir: z.string(),
      program: z.string(),
      dockerfile: z.string(),
      /** A file that holds `image`. */
      reference: z.string(),
      archive: z.string(),
      report: z.string(),
      /** REPOSITORY@DIGEST. */
      image: z.string(),
    })
    .partial(),
});
export type ComponentOutcome = z.infer<typeof componentOutcome>;
