import { z } from "zod";
import { join } from "../../../shared/locations/index.js";
import { passed, versionFolder } from "../../../shared/registry/index.js";
import { type PlannedFile, planCommit } from "../../../shared/runs/commit.js";
import { alreadyStaged, stage, versionRequired } from "../../../shared/runs/staging.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { loadDataset } from "../dataset/dataset.js";
import { INDEX_NAME } from "../fetching/store.js";
import { FILES } from "../files.js";
import type { ImagesOutcome } from "../outcome.js";
import { imagesReport } from "../report.js";
import { imagesRequest, outOf } from "../request.js";
import { deploy } from "./deploy.js";
import { evaluate } from "./evaluate.js";
import { loadCatalog } from "./load-catalog.js";
import { publish } from "./publish.js";
import { trainModel } from "./train-model.js";
import { stagedFile, writeCsv } from "./write-csv.js";

/** Gathers the run's outcome, writes report.html, and lists what the commit must move into place. */
export const writeReport = defineRunStep({
  name: "images-write-report",
  title: "Writing the report",
  memoryMiB: 2048,
  timeoutSeconds: 1800,
  reads: ["output"],
  writes: ["scratch"],
  uses: [],
  request: imagesRequest,
  result: z.null(),

  async run(run, context) {
    const out = outOf(run.request);
    const [catalog, written, dataset, model, evaluation, published, deployed] = await Promise.all([
      loadCatalog.recall(run),
      writeCsv.recall(run),
      loadDataset(run),
      trainModel.recallIfRun(run),
      evaluate.recallIfRun(run),
      publish.recallIfRun(run),
      deploy.recallIfRun(run),
    ]);

    const version = published && versionFolder(out, published.version);
    const outcome: ImagesOutcome = {
      status: !published || passed(published) ? "succeeded" : "refused",
      counts: written.counts,
      metrics: { ...evaluation?.measures, ...(published && { gates: published.gates }) },
      outputs: {
        ...Object.fromEntries(Object.entries(FILES).map(([name, file]) => [name, join(out, file)])),
        images: join(out, "images"),
        ...(version && { version: published.version, model: join(version, published.files[0]?.path ?? "") }),
        ...(deployed?.endpoint && { endpoint: deployed.endpoint }),
      },
      warnings: [catalog, written, model, evaluation, published, deployed].flatMap((step) => step?.warnings ?? []),
    };
    const { request } = run;
    const contents = { run: run.record, request, outcome, catalog, dataset, model, examples: written.examples };
    const page = await imagesReport({ ...contents, mistakes: evaluation?.mistakes ?? [] }, context);

    const files: PlannedFile[] = dataset.images.map(({ path, size, at }) => ({ path, size, from: at }));
    for (const path of [INDEX_NAME, FILES.dataset, FILES.provenance, FILES.dropped]) {
      files.push(await alreadyStaged(run, path, stagedFile(run, path)));
    }
    files.push(await stage(run, FILES.report, page));
    const requires = published ? await versionRequired(run, out, published) : [];
    await planCommit(run, { outcome, provisional: written.provisional, files, requires });
    return null;
  },
});
