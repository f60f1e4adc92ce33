import pMap from "p-map";
import { z } from "zod";
import { collect } from "../../../shared/collections/index.js";
import { withoutSecrets } from "../../../shared/http/secrets.js";
import { isWebAddress, join } from "../../../shared/locations/index.js";
import { planCommit } from "../../../shared/runs/commit.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { csvLines } from "../../../shared/tables/index.js";
import { countRows, countWarnings } from "../dataset/counts.js";
import { originOf } from "../fetching/obtain.js";
import { stagedLocation, storedImages } from "../fetching/store.js";
import type { ImagesOutcome } from "../outcome.js";
import { imagesRequest } from "../request.js";
import { classAt, eligibleClasses } from "../sampling/catalog-summary.js";
import { candidateRow, leadingCandidates } from "../sampling/queries.js";
import { findSpares } from "../sampling/spares.js";
import { Addresses } from "../sources/addresses.js";
import { planSplits } from "../splits/plan.js";
import { loadCatalog } from "./load-catalog.js";

const EXAMPLES = 3;

/** A dry run's only step after the catalog: what the dataset would be if every image arrived and none were a copy. */
export const preview = defineRunStep({
  name: "images-preview",
  title: "Planning the sample",
  memoryMiB: 2048,
  timeoutSeconds: 1800,
  reads: ["sourceFiles", "output", "tables"],
  writes: ["scratch"],
  uses: ["warehouse"],
  request: imagesRequest,
  result: z.null(),

  async run(run, context) {
    const { request } = run;
    const { objects, warehouse } = context;
    const catalog = await loadCatalog.recall(run);
    const eligible = eligibleClasses(catalog, request);
    const sample = await collect(
      warehouse.query(leadingCandidates(run, eligible, request.maxImagesPerClass), candidateRow),
    );
    sample.sort((a, b) => a.class - b.class || a.draw - b.draw);
    const splitting = planSplits(sample, request);
    const spares = await findSpares(
      run,
      context,
      eligible.map((index) => ({ class: index, through: request.maxImagesPerClass })),
      {
        splitting,
        wanted: request.trainer === "none" ? 0 : request.evaluationImages,
        hasTestRows: catalog.hasTestRows,
      },
    );

    const addresses = new Addresses(catalog.folder, request);
    const stored = await storedImages(request, context);
    const planned = await pMap(
      [
        ...splitting.placed.map(({ member, split }) => ({ ...member, use: split })),
        ...spares.map((spare) => ({ ...spare, use: "spare" as const })),
      ],
      async (one) => {
        const origin = await originOf(one.file, { request, addresses, context });
        const copy = stored.get(one.id);
        const place = copy && copy.key === origin?.key && request.out ? join(request.out, copy.path) : undefined;
        const isStored = origin && (await objects.stat(place ?? stagedLocation(origin.key, request, context)));
        const fetching = origin?.file ? "read" : "download";
        return {
          ...one,
          action: isStored ? "stored" : fetching,
          address: origin?.file?.uri ?? addresses.identityOf(one.file),
        };
      },
      { concurrency: 32 },
    );

    const plan = join(run.state, "plan.csv");
    const rows = planned.map((one) => [one.address, classAt(catalog, one.class).label, one.use, one.action]);
    await objects.write(plan, csvLines(["address", "label", "ml_use", "action"], rows));

    const counts = countRows(catalog, { taken: planned, dropped: [] }, splitting.grouping);
    const count = (action: string): number => planned.filter((one) => one.action === action).length;
    const wanted = planned.filter(({ action }) => action !== "stored").slice(0, EXAMPLES);
    const examples = wanted.map(({ file }) =>
      isWebAddress(file) ? file : withoutSecrets(addresses.placesOf(file)[0] ?? file),
    );
    const available = catalog.classes.map((one) => one.available);
    const outcome: ImagesOutcome = {
      status: "succeeded",
      counts: {
        ...counts,
        fetch: { download: count("download"), read: count("read"), stored: count("stored"), examples },
      },
      metrics: {},
      outputs: { plan },
      warnings: [...catalog.warnings, ...countWarnings(counts, available, request), ...splitting.warnings],
    };
    await planCommit(run, { outcome, provisional: true, files: [], requires: [] });
    return null;
  },
});
