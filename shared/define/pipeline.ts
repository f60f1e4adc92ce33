import { z } from "zod";
import type { InputError } from "../errors/index.js";
import type { Json } from "../ports/json.js";
import type { Objects } from "../ports/objects.js";
import type { Context, DeclaredFunction } from "./functions.js";
import { option } from "./options.js";

export interface BaseRequest {
  pipeline: string;
  force: boolean;
}

/** The options that every pipeline's request has. */
export const commonOptions = {
  force: option(z.boolean().default(false), {
    description: "Run again even if the same request has finished, and replace files that are in the way.",
  }),
};

const figures = z.record(z.string(), z.unknown());

/** What a run that reached its end has to say. Each pipeline narrows the counts, metrics and outputs. */
export const outcome = z.object({
  /** `refused` means that a gate kept the result from becoming current. */
  status: z.enum(["succeeded", "refused"]),
  counts: figures,
  metrics: figures,
  outputs: figures,
  warnings: z.array(z.string()),
});
export type Outcome = z.infer<typeof outcome>;

export interface OutputPlace {
  folder: string;
  /** Set where several results share the folder. Each part has its own manifest and lease, in hidden files. */
  part?: string;
}

export interface Destination extends OutputPlace {
  /** The files with fixed names that a run writes there. One that Trainyard did not write is never replaced unasked. */
  names: readonly string[];
}

export interface Prepared<R> {
  /** The request with every open choice settled, so that all steps see the same one. */
  request: R;
  /** Changes whenever anything that the run reads does. */
  fingerprint: Json;
}

/** Something that would improve a run, but needs the user's consent. */
export interface Offer {
  question: string;
  /** Options to add to the request on a yes. */
  options: Record<string, Json>;
}

/** A file that a deployment puts in the state bucket, where one machine would download it on request. */
export interface Asset {
  /** From the state folder. */
  path: string;
  url: string;
  sha256: string;
}

/** What a pipeline makes of a file dropped at `PIPELINE/NAME/PATH` in the inbox. */
export type Dropped =
  /**
   * `source` is the path, from NAME's folder, to run on. With `whenQuiet`, the run waits for uploads there to stop.
   * The file is ignored if that folder holds all of `unlessBeside`, which are then its source.
   */
  | { source: string; whenQuiet: boolean; unlessBeside?: readonly string[] }
  | { ignore: string }
  | { reject: InputError };

export interface Demo {
  request: Record<string, Json>;
  /** A command that tries the result out, and the sentence that introduces it. */
  next: { title: string; command: string[]; program?: "node" };
}

export interface Pipeline<R extends BaseRequest = BaseRequest, O extends Outcome = Outcome> {
  name: string;
  /** Part of the run id: raise it when the same request would give another result. */
  version: number;
  description: string;
  request: z.ZodType<R>;
  outcome: z.ZodType<O>;
  /** The option that the command takes as its argument. */
  argument: string;
  examples: readonly string[];
  functions: readonly DeclaredFunction[];
  /** Its steps mostly wait, and stop when asked. On one machine they run in the command's own process. */
  needsNoWorkers?: boolean;
  assets: readonly Asset[];
  /** The option that names the destination. In the cloud it defaults to a folder in the output bucket. */
  outputOption: string;
  /** Turns other programs' options into ours, before the request is checked. */
  translate?(options: Record<string, unknown>): Record<string, unknown>;
  /** Explains a flag, such as `--temp-location`, that belongs to the program that this pipeline replaces. */
  refuseFlag?(flag: string): InputError | undefined;
  onDrop?(path: string): Dropped;
  /** Checks what the request names, before any long work. */
  prepare(request: R, context: Context<"http" | "warehouse" | "containers">): Promise<Prepared<R>>;
  /** For a result that lies partly outside the destination: whether a finished run may still be reused. */
  stillHolds?(outcome: O, context: Context<"containers">): Promise<boolean>;
  /** Undefined for a run that writes nothing. */
  destination(request: R): Destination | undefined;
  offer?(request: R, context: Context): Promise<Offer | undefined>;
  /** The outcome as paragraphs of lines, for a terminal. Its outputs and warnings are shown apart. */
  summarise(result: O): string[][];
  /** A published version in a few words, for the list of models. */
  describeVersion?(metrics: Record<string, unknown>): string;
  /** Generates sample input under `folder`. A `tiny` one is only enough for a run. */
  demo(objects: Objects, folder: string, size?: "tiny"): Promise<Demo>;
}
