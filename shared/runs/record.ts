import { z } from "zod";
import { type OutputPlace, outcome } from "../define/pipeline.js";
import { errorBody, PermanentError } from "../errors/index.js";
import { join } from "../locations/index.js";
import type { Settings } from "../settings/index.js";
import { StoredFormat } from "../stored/index.js";

export const RUN_ID_LENGTH = 12;

/** All that workflows and messages say about a run. */
export const runRef = z.object({
  id: z.string().regex(/^[0-9a-f]+$/),
  /** Counts fresh starts of the same request. Work from one epoch is never seen by another. */
  epoch: z.int().positive(),
  execution: z.string(),
});
export type RunRef = z.infer<typeof runRef>;

const runRecord = runRef.extend({
  pipeline: z.string(),
  request: z.record(z.string(), z.unknown()),
  status: z.enum(["running", "succeeded", "refused", "failed"]),
  /** Tells this epoch from one with the same number in another installation. */
  token: z.string(),
  destination: z.string().optional(),
  part: z.string().optional(),
  /** The inbox file or the message that asked for the run. */
  origin: z.string().optional(),
  started: z.iso.datetime(),
  ended: z.iso.datetime().optional(),
  error: errorBody.optional(),
});
export type RunRecord = z.infer<typeof runRecord>;

export const runRecords = new StoredFormat("run record", 1, runRecord);
export const outcomes = new StoredFormat("run outcome", 1, outcome);

export function placeOf({ destination, part }: Pick<RunRecord, "destination" | "part">): OutputPlace | undefined {
  return destination === undefined ? undefined : { folder: destination, part };
}

export function runsFolder({ state }: Settings): string {
  return join(state, "runs");
}

/** Where a run's state lives. */
export function runPaths(settings: Settings, id: string): Record<"folder" | "record" | "outcome", string> {
  const folder = join(runsFolder(settings), id);
  return { folder, record: join(folder, "run.json"), outcome: join(folder, "outcome.json") };
}

export function runScratch({ scratch }: Settings, { id, epoch }: RunRef): string {
  return join(scratch, "runs", id, String(epoch));
}

/** What the names of a run's warehouse tables start with. */
export function tablePrefix({ id, epoch }: RunRef): string {
  return `run_${id}_${epoch}_`;
}

export function superseded(id: string): PermanentError {
  return new PermanentError("superseded", `Run ${id} has ended, lost its state, or been taken over`, {
    fix: "Run the same command again.",
  });
}
