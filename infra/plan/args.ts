import { z } from "zod";
import { InputError } from "../../shared/errors/index.js";
import { schedules } from "../../shared/settings/schedules.js";
import { PROJECT_ID, REGION, stackChoices } from "../../shared/settings/stack.js";

const buckets = z
  .array(z.string().regex(/^[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]$/, "must be a bucket's name, with no gs:// or folder"))
  .default([]);

const principal = z
  .string()
  .regex(/^(user|group|serviceAccount|domain):\S+$/, "must start with user:, group:, serviceAccount: or domain:");

const stackArgs = z.strictObject({
  ...stackChoices.shape,
  project: z.string().regex(PROJECT_ID, "must be a project's id, not its name or number"),
  region: z.string().regex(REGION, 'must be a region, as in "us-central1"'),
  name: stackChoices.shape.name.refine((name) => !/^goog|google/.test(name), 'may not resemble "google"'),
  readBuckets: buckets,
  writeBuckets: buckets,
  publicBuckets: buckets,
  readDatasets: z
    .array(z.string().regex(/^([a-z][a-z0-9-]+\.)?\w+$/, "must be DATASET or PROJECT.DATASET"))
    .default([]),
  /** The pipelines to deploy: all of them, unless some are named. */
  pipelines: z.array(z.string()).min(1).optional(),
  schedules,
  /** Who may call the endpoints, such as predict. */
  endpointCallers: z.array(principal).default([]),
  /** Who hears of failed runs and dead letters. */
  alertEmails: z.array(z.email()).default([]),
  /** How long the records of a run are kept. They must outlast its scratch files. */
  runRetentionDays: z.int().min(15).default(90),
  /** The split pipeline's own encoders: the path of each module, by the name that requests give. */
  encoders: z.record(z.string().regex(/^[a-z][a-z0-9-]{0,39}$/), z.string().min(1)).default({}),
  /** By an asset's path: a local copy to upload in place of a download, or false to leave the asset out. */
  assetFiles: z.record(z.string(), z.union([z.string().min(1), z.literal(false)])).default({}),
});

export type TrainyardArgs = z.input<typeof stackArgs>;
export type Choices = z.output<typeof stackArgs>;

export function parseArgs(args: unknown): Choices {
  const parsed = stackArgs.safeParse(args);
  if (parsed.success) return parsed.data;
  throw new InputError("bad-stack", `The stack's settings are wrong:\n${z.prettifyError(parsed.error)}`, {
    fix: "Trainyard's docs/cloud-setup.md lists every setting.",
  });
}
