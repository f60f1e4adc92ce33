/**
 * A stage is a list of tasks. It runs in lanes: task N is in lane N mod `lanes`, and a worker that finishes a task
 * publishes the next one of its lane. That bounds the tasks under way without waiting for the workflow to poll.
 */
import { z } from "zod";
import { digest } from "../digest/index.js";
import { type ErrorBody, errorBody } from "../errors/index.js";
import { join } from "../locations/index.js";
import type { Objects } from "../ports/objects.js";
import type { Settings } from "../settings/index.js";
import { StoredFormat } from "../stored/index.js";
import { type RunRef, runRef, runScratch } from "./record.js";

const stageName = z.string().regex(/^[a-z0-9-]+$/);

export const stageRef = z.object({ run: runRef, stage: stageName });

export const taskMessage = stageRef.extend({ index: z.int().nonnegative(), attempt: z.int().positive() });
export type TaskMessage = z.infer<typeof taskMessage>;

const stage = z.object({
  task: z.string(),
  title: z.string(),
  unit: z.string(),
  timeoutSeconds: z.number(),
  items: z.int(),
  itemsPerTask: z.int().positive(),
  lanes: z.int().positive(),
});
export type Stage = z.infer<typeof stage>;

export const stages = new StoredFormat("task list", 1, stage);
export const failures = new StoredFormat("task failure", 1, z.object({ error: errorBody }));

export function taskCount({ items, itemsPerTask }: Stage): number {
  return Math.ceil(items / itemsPerTask);
}

export function itemCount({ items, itemsPerTask }: Stage, index: number): number {
  return Math.min(itemsPerTask, items - index * itemsPerTask);
}

export interface StagePaths {
  list: string;
  receipts: string;
  /** Start and failure markers. Each execution has its own, so a resumed run waits for no dead worker. */
  markers: string;
  input(index: number): string;
  receipt(index: number): string;
  marker(kind: "started" | "failed", message: TaskMessage): string;
}

export function stagePaths(settings: Settings, run: RunRef, name: string): StagePaths {
  const folder = join(runScratch(settings, run), "stages", name);
  const receipts = join(folder, "receipts");
  const markers = join(folder, "markers", digest(run.execution, 12));
  return {
    list: join(folder, "list.json"),
    receipts,
    markers,
    input: (index) => join(folder, "inputs", `${index}.json`),
    receipt: (index) => join(receipts, `${index}.json`),
    marker: (kind, { index, attempt }) => join(markers, `${index}.${attempt}.${kind}`),
  };
}

export async function recordFailure(
  { objects, settings }: { objects: Objects; settings: Settings },
  message: TaskMessage,
  error: ErrorBody,
): Promise<void> {
  await failures.create(objects, stagePaths(settings, message.run, message.stage).marker("failed", message), { error });
}
