/** One fit, which can stop after any step and go on in another call. */
import type { Context } from "../../../shared/define/functions.js";
import { unlessMissing } from "../../../shared/stored/index.js";
import { openTraining, type SparseRows, type TrainingOptions, type Vectors } from "../maths/index.js";

/** At most about this much work is lost when a process dies. */
const CHECKPOINT_EVERY_MS = 60_000;

export interface Sitting {
  checkpoint: string;
  /** No step but the first starts after this, so that every call gets further. */
  deadlineMs: number;
  onStep(progress: { steps: number; of: number }): void;
}

/** Undefined if time ran out first. Either way the checkpoint is up to date. */
export async function fitUntil(
  matrix: SparseRows,
  options: TrainingOptions,
  { checkpoint, deadlineMs, onStep }: Sitting,
  { objects, clock }: Pick<Context, "objects" | "clock">,
): Promise<Vectors | undefined> {
  const training = await openTraining(matrix, { ...options, resume: await unlessMissing(objects.read(checkpoint)) });
  try {
    for (let savedMs = clock.nowMs(); !training.done; ) {
      await training.step();
      onStep(training.progress);
      const isLate = clock.nowMs() >= deadlineMs;
      if (!training.done && !isLate && clock.nowMs() - savedMs < CHECKPOINT_EVERY_MS) continue;
      await objects.write(checkpoint, training.save());
      savedMs = clock.nowMs();
      if (isLate && !training.done) return undefined;
    }
    return training.vectors();
  } finally {
    await training.close();
  }
}
