import { z } from "zod";
import { Pending } from "../../../shared/define/functions.js";
import { digest } from "../../../shared/digest/index.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { embeddingsRequest } from "../request.js";
import { advance } from "../training/bqml.js";
import { fitsOf, prepareScores, scores } from "../training/scores.js";
import { vectorsFile } from "../training/stored.js";
import { load } from "./load.js";

/** Has BigQuery ML train the two fits side by side, and answers "pending" until both are done. */
export const trainBqml = defineRunStep({
  name: "embeddings-train-bqml",
  title: "Training in BigQuery ML",
  memoryMiB: 4096,
  timeoutSeconds: 1800,
  reads: [],
  writes: ["tables", "scratch"],
  uses: ["warehouse"],
  request: embeddingsRequest,
  result: z.null(),

  async run(run, context) {
    const { objects, warehouse } = context;
    const { dimensions } = run.request;
    const { key, tested, counts } = await load.recall(run);
    let isDone = true;
    for (const fit of fitsOf(tested)) {
      if (await objects.stat(vectorsFile(run, fit))) continue;
      const makeScores = async (): Promise<string> => {
        await prepareScores(warehouse, run, fit);
        await warehouse.create(run.table(`${fit}_scores`), scores(run, fit));
        return run.table(`${fit}_scores`);
      };
      const job = { key: digest([key, dimensions, fit === "trial" ? tested : 0]), execution: run.ref.execution };
      const vectors = await advance({ ...job, items: counts.items, dimensions, makeScores }, context);
      if (vectors) await objects.copy(vectors, vectorsFile(run, fit));
      else isDone = false;
    }
    return isDone ? null : new Pending();
  },
});
