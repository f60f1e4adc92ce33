import { z } from "zod";
import { type Context, Pending } from "../../../shared/define/functions.js";
import type { Run } from "../../../shared/runs/run.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { CALL_BUDGET_MS, refuseTooLarge, TRAINING_MEMORY_MIB, TRAINING_TIMEOUT_SECONDS } from "../limits.js";
import { type Method, type SparseRows, withoutHeldOut } from "../maths/index.js";
import { type EmbeddingsRequest, embeddingsRequest } from "../request.js";
import { groupsByItems, itemsByItems, readTrials } from "../training/matrices.js";
import { fitUntil } from "../training/resumable.js";
import { type Fit, fitsOf } from "../training/scores.js";
import { readMatrix, trainingFile, vectorsFile, writeMatrix, writeVectors } from "../training/stored.js";
import { load } from "./load.js";

const TITLES = { trial: "Training without the held-out items", final: "Training on all the rows" };

/** Fits the vectors twice: without the held-out rows, to be measured, and then on all rows, to be published. */
export const train = defineRunStep({
  name: "embeddings-train",
  title: "Training",
  memoryMiB: TRAINING_MEMORY_MIB,
  timeoutSeconds: TRAINING_TIMEOUT_SECONDS,
  reads: [],
  writes: ["tables", "scratch"],
  uses: ["warehouse"],
  request: embeddingsRequest,
  result: z.null(),

  async run(run, context) {
    const { objects, clock, log, settings } = context;
    const { method, dimensions, seed } = run.request;
    if (method === "bqml") throw new Error("The workflow sends bqml to its own step");
    const deadlineMs = clock.nowMs() + CALL_BUDGET_MS;
    const { tested } = await load.recall(run);
    const matrixOf = await matrices(run, method, context);
    const checkpointOf = (fit: Fit): string => trainingFile(run, `${fit}.checkpoint`);

    /** Whether the fit is finished. Its matrix is let go before the next is made. */
    async function attend(fit: Fit, embedded: Method): Promise<boolean> {
      const kept = trainingFile(run, `${fit}.matrix`);
      const wasKept = await objects.stat(kept);
      const matrix = wasKept ? await readMatrix(objects, kept) : await matrixOf(fit);
      const warmStart = fit === "final" && tested > 0 ? await objects.read(checkpointOf("trial")) : undefined;
      const onStep = ({ steps, of }: { steps: number; of: number }): void =>
        log.progress({ activity: fit, title: TITLES[fit], unit: "passes", part: 0, done: steps, total: of });
      const options = {
        method: embedded,
        dimensions,
        seed,
        warmStart,
        threads: settings.stack ? undefined : settings.workers,
      };
      const vectors = await fitUntil(matrix, options, { checkpoint: checkpointOf(fit), deadlineMs, onStep }, context);
      if (vectors) await writeVectors(objects, vectorsFile(run, fit), vectors);
      else if (!wasKept) await writeMatrix(objects, kept, matrix);
      return vectors !== undefined;
    }

    for (const fit of fitsOf(tested)) {
      if (await objects.stat(vectorsFile(run, fit))) continue;
      if (!(await attend(fit, method))) return new Pending();
      // The next fit starts with fetching its matrix, which cannot stop halfway.
      if (fit === "trial" && deadlineMs - clock.nowMs() < CALL_BUDGET_MS / 2) return new Pending();
    }
    return null;
  },
});

async function matrices(
  run: Run<EmbeddingsRequest>,
  method: Method,
  { warehouse, settings }: Context<"warehouse">,
): Promise<(fit: Fit) => Promise<SparseRows>> {
  const { counts, tested, meetings } = await load.recall(run);
  const { items, groups, used } = counts;
  const size = { method, columns: items, dimensions: run.request.dimensions };
  if (method === "pmi-als") {
    const onGrowth = (entries: number): void => refuseTooLarge({ ...size, rows: items, entries }, settings);
    return (fit) => itemsByItems(warehouse, run, fit, { items, meetings, onGrowth });
  }
  refuseTooLarge({ ...size, rows: groups, entries: used }, settings);
  let all: SparseRows | undefined;
  return async (fit) => {
    all ??= await groupsByItems(warehouse, run, counts);
    if (fit === "final") return all;
    const { heldOut, places } = await readTrials(warehouse, run, tested, items);
    const byGroup = new Int32Array(groups).fill(-1);
    places.forEach((place, trial) => {
      byGroup[place] = heldOut[trial] ?? -1;
    });
    return withoutHeldOut(all, byGroup);
  };
}
