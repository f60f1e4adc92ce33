import { z } from "zod";
import { join } from "../../../shared/locations/index.js";
import { passed, versionFolder } from "../../../shared/registry/index.js";
import { planCommit } from "../../../shared/runs/commit.js";
import { alreadyStaged, stage, versionRequired } from "../../../shared/runs/staging.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { FILES, staged, VERSION_FILES } from "../files.js";
import { loadCatalog } from "../filtering/index.js";
import type { EmbeddingsOutcome } from "../outcome.js";
import { sampleNeighbours } from "../report/neighbours.js";
import { embeddingsReport } from "../report.js";
import { embeddingsRequest } from "../request.js";
import { openVersion } from "../serving/version.js";
import { buildLookupAndIndex } from "./build-index.js";
import { exportVectors } from "./export.js";
import { load } from "./load.js";
import { publish } from "./publish.js";

/** Gathers the run's outcome, writes report.html, and lists what the commit must move into place. */
export const writeReport = defineRunStep({
  name: "embeddings-write-report",
  title: "Writing the report",
  memoryMiB: 4096,
  timeoutSeconds: 600,
  reads: ["output"],
  writes: ["scratch"],
  uses: [],
  request: embeddingsRequest,
  result: z.null(),

  async run(run, { objects }) {
    const { request } = run;
    const { out, method } = request;
    const [loaded, { statistics }, index, published] = await Promise.all([
      load.recall(run),
      exportVectors.recall(run),
      buildLookupAndIndex.recallIfRun(run),
      publish.recall(run),
    ]);
    const model = versionFolder(out, published.version);
    const outcome: EmbeddingsOutcome = {
      status: passed(published) ? "succeeded" : "refused",
      counts: loaded.counts,
      metrics: { method, ...published.metrics, gates: published.gates },
      outputs: {
        version: published.version,
        model,
        embeddings: join(model, VERSION_FILES.csv),
        tfrecords: join(model, VERSION_FILES.tfrecords),
        dropped: join(out, FILES.dropped),
        report: join(out, FILES.report),
      },
      warnings: [loaded, index, published].flatMap((step) => step?.warnings ?? []),
    };
    const neighbours = published.metrics.index
      ? sampleNeighbours(await openVersion(objects, model), await loadCatalog(run))
      : [];
    const page = embeddingsReport({
      run: run.record,
      request,
      outcome,
      statistics,
      neighbours,
      reading: loaded.reading,
    });
    const files = await Promise.all([
      stage(run, FILES.report, page),
      alreadyStaged(run, FILES.dropped, staged(run, FILES.dropped)),
    ]);
    await planCommit(run, { outcome, provisional: false, files, requires: await versionRequired(run, out, published) });
    return null;
  },
});
