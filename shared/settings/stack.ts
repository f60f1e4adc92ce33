/** A deployed stack's settings. Pulumi gives them to every function, and exports them for the command line. */
import { z } from "zod";

const names = z.array(z.string().min(1)).default([]);
const options = z.record(z.string(), z.json());

export const PROJECT_ID = /^[a-z][a-z0-9-]{4,28}[a-z0-9]$/;
export const REGION = /^[a-z]+-[a-z]+\d+$/;

/** What the stack's owner chooses. */
export const stackChoices = z.object({
  project: z.string().min(1),
  region: z.string().min(1),
  /** Starts the name of every resource, so that one project can hold several stacks. */
  name: z
    .string()
    .regex(/^[a-z][a-z0-9-]{0,14}[a-z0-9]$/)
    .default("trainyard"),
  /** The owner's own buckets that runs may read, and those that they may also write. */
  readBuckets: names,
  writeBuckets: names,
  /** Other people's buckets that runs may read, and that are open to them already. Nothing is granted on these. */
  publicBuckets: names,
  /** BigQuery datasets that runs may read, as DATASET or PROJECT.DATASET. */
  readDatasets: names,
  /** Hosts that may be fetched from even though their address is a private one. */
  allowedHosts: names,
  /** The most instances of any one function. */
  maxInstances: z.int().min(1).default(20),
  /** How long a folder in the inbox must go without an upload before its run starts. */
  quietSeconds: z.int().min(1).default(300),
  /** Request options for what is dropped under `PIPELINE/NAME/` in the inbox, by pipeline and then by name. */
  presets: z.record(z.string(), z.record(z.string(), options)).default({}),
  /** Caps on Vertex AI training, in thousandths of a node hour: for one job, and for a calendar month (UTC). */
  maxBudgetMilliNodeHours: z.int().min(0).default(8000),
  monthlyMilliNodeHours: z.int().min(0).default(24_000),
});

/** Raise it when an older command line would misread the exported settings. */
export const STACK_FORMAT = 1;

export const stackSettings = stackChoices.extend({
  format: z.int().default(STACK_FORMAT),
  /** The pipelines that are deployed. */
  pipelines: z.array(z.string()),
  buckets: z.object({ inbox: z.string(), state: z.string(), scratch: z.string(), output: z.string() }),
  /** The BigQuery dataset for scratch tables. */
  dataset: z.string(),
  /** The encoders in the functions' archive: a digest of each, by name. */
  encoders: z.record(z.string(), z.string()).optional(),
  /** Only in a stack that builds images: its repository, the bucket for build contexts, and whom builds run as. */
  images: z.object({ registry: z.string(), path: z.string(), bucket: z.string(), builder: z.string() }).optional(),
});
export type StackSettings = z.infer<typeof stackSettings>;

/** The environment variable that holds the settings, as JSON, in a deployed function. */
export const STACK_VARIABLE = "TRAINYARD_STACK_SETTINGS";

/** The topics that every stack has, besides one for each task function, named as the function is. */
export const TOPICS = { requests: "requests", events: "events", ticks: "ticks" } as const;

/** The cloud's name for one of our functions, topics or workflows. */
export function resourceName(stack: Pick<StackSettings, "name">, name: string): string {
  return `${stack.name}-${name}`;
}
