import { z } from "zod";
import type { Context } from "../../../shared/define/functions.js";
import type { Run } from "../../../shared/runs/run.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { csv, tfrecords } from "../export/formats.js";
import { statistics, statisticsOf, storedStatistics } from "../export/statistics.js";
import { staged, VERSION_FILES } from "../files.js";
import { loadCatalog } from "../filtering/index.js";
import { hitRate } from "../maths/index.js";
import { type HeldOutMetrics, heldOutMetrics } from "../outcome.js";
import { anomalies } from "../quality/validate.js";
import { type EmbeddingsRequest, embeddingsRequest } from "../request.js";
import { readTrials } from "../training/matrices.js";
import { readVectors, vectorsFile } from "../training/stored.js";
import { load } from "./load.js";

/** Writes the vectors out, takes their statistics, and measures the trial fit on the held-out items. */
export const exportVectors = defineRunStep({
  name: "embeddings-export",
  title: "Exporting and testing the vectors",
  memoryMiB: 4096,
  timeoutSeconds: 1800,
  reads: ["tables"],
  writes: ["scratch"],
  uses: ["warehouse"],
  request: embeddingsRequest,
  result: z.object({ statistics, heldOut: heldOutMetrics.optional() }),
  answer: (exported, request) => ({ sound: anomalies(exported.statistics, request).length === 0 }),

  async run(run, context) {
    const { objects } = context;
    const { ids, frequencies } = await loadCatalog(run);
    const embeddings = await readVectors(objects, vectorsFile(run, "final"));
    const found = statisticsOf(ids, embeddings);
    await storedStatistics.write(objects, staged(run, VERSION_FILES.statistics), found);
    // The records are packed on other threads while this one spells out numbers.
    await Promise.all([
      objects.write(staged(run, VERSION_FILES.csv), csv(ids, embeddings)),
      objects.write(staged(run, VERSION_FILES.tfrecords), tfrecords(ids, embeddings)),
    ]);
    const isSound = anomalies(found, run.request).length === 0;
    return { statistics: found, heldOut: isSound ? await measure(run, frequencies, context) : undefined };
  },
});

async function measure(
  run: Run<EmbeddingsRequest>,
  inAllRows: number[],
  { objects, warehouse }: Context<"warehouse">,
): Promise<HeldOutMetrics | undefined> {
  const { tested } = await load.recall(run);
  if (tested === 0) return undefined;
  const { rest, heldOut } = await readTrials(warehouse, run, tested, inAllRows.length);
  // Popularity must not see the held-out rows either.
  const frequencies = Uint32Array.from(inAllRows);
  for (const item of heldOut) (frequencies[item] as number)--;
  const vectors = await readVectors(objects, vectorsFile(run, "trial"));
  const found = await hitRate(vectors, rest, heldOut, frequencies);
  const { sample, popularity, lift, liftInterval } = found;
  return { heldOut: sample, hitRate: found.hitRate, popularityHitRate: popularity, lift, liftInterval };
}
