import type { z } from "zod";
import { collect, sum } from "../../../shared/collections/index.js";
import type { Context } from "../../../shared/define/functions.js";
import { InputError } from "../../../shared/errors/index.js";
import type { Run } from "../../../shared/runs/run.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { SPLITS } from "../../../shared/splits/index.js";
import { counted, formatNumber } from "../../../shared/text/index.js";
import { trainerFor } from "../backends/index.js";
import { labelWarnings, type MergedLabel, mergeLabels } from "../labels/merge.js";
import { MAX_LABELS, MAX_SAMPLE } from "../limits.js";
import { type ImagesRequest, imagesRequest } from "../request.js";
import { type CatalogSummary, catalogSummary, eligibleClasses, tooFewClasses } from "../sampling/catalog-summary.js";
import { ENTRY_COLUMNS, entryRows } from "../sampling/entry-rows.js";
import * as queries from "../sampling/queries.js";
import { Addresses, isTakenAsFixed } from "../sources/addresses.js";
import { openSource } from "../sources/open.js";

const TITLE = "Reading the catalog";

type Tally = z.infer<typeof queries.tallyRow>;

/** Loads the catalog into the warehouse, judges every row, and ranks each class's images. */
export const loadCatalog = defineRunStep({
  name: "images-load-catalog",
  title: TITLE,
  memoryMiB: 2048,
  timeoutSeconds: 1800,
  reads: ["source", "output"],
  writes: ["tables"],
  uses: ["warehouse"],
  request: imagesRequest,
  result: catalogSummary,
  answer: (_summary, { dryRun }) => ({ dryRun }),

  async run(run, context) {
    const { request } = run;
    const { warehouse, objects, log } = context;
    if (request.trainer !== "none") await trainerFor(request).check(run);

    const catalog = await openSource(request, context);
    const notes = new Set<string>();
    if (request.stripPrefix) notes.add(`The catalog's paths were read without their leading "${request.stripPrefix}".`);
    const onProgress = (done: number): void =>
      log.progress({ activity: "catalog", title: TITLE, unit: "rows", part: 0, done });
    const rows = entryRows(
      catalog.entries((note) => notes.add(note)),
      {
        request,
        objects,
        onTrust: isTakenAsFixed(request.baseUrl, context.settings),
        addresses: new Addresses(catalog.folder, request),
        onProgress,
      },
    );
    await warehouse.load(run.table("entries"), ENTRY_COLUMNS, rows);
    await warehouse.create(run.table("mentions"), queries.mentions(run));
    const labels = await loadLabels(run, context);
    await warehouse.create(run.table("judged"), queries.judged(run));

    const tallies = await collect(warehouse.query(queries.tallies(run), queries.tallyRow));
    const summary = summarise(catalog.folder, labels, tallies);
    onProgress(summary.rows);
    summary.warnings.unshift(...notes, ...labelWarnings(labels, request));
    const usable = tallies.filter(({ reason }) => reason === null);
    await refuseHopeless(run, summary, usable, context);

    const hasSplits = usable.some(({ given }) => given !== null);
    await warehouse.create(
      run.table("candidates"),
      queries.candidates(run, warehouse.dialect, request.seed, hasSplits),
    );
    return summary;
  },
});

async function loadLabels(run: Run<ImagesRequest>, { warehouse }: Context<"warehouse">): Promise<MergedLabel[]> {
  const spellings = await collect(warehouse.query(queries.spellings(run, MAX_LABELS + 1), queries.spellingRow));
  if (spellings.length > MAX_LABELS) {
    throw new InputError("too-many-labels", `The catalog has more than ${formatNumber(MAX_LABELS)} different labels`, {
      fix: "The label column may hold ids or free text. Name the right one with --label-column.",
    });
  }
  const labels = mergeLabels(spellings, run.request);
  const rows = labels.flatMap(({ spellings: all, ruledOut }, index) =>
    all.map((spelling) => ({ spelling, class: index, reason: ruledOut ?? null })),
  );
  await warehouse.load(run.table("spellings"), queries.SPELLING_COLUMNS, rows);
  return labels;
}

function summarise(folder: string, labels: MergedLabel[], tallies: Tally[]): CatalogSummary {
  const classes = labels.map((label) => ({ ...label, available: 0 }));
  const rejected: Record<string, number> = {};
  for (const { class: index, reason, total } of tallies) {
    const info = classes[index ?? -1];
    if (reason) rejected[reason] = (rejected[reason] ?? 0) + total;
    else if (info) info.available += total;
  }
  const usable = tallies.filter(({ reason }) => reason === null);
  const regiven = sum(usable.map((tally) => tally.regiven));
  return {
    folder,
    rows: sum(tallies.map(({ total }) => total)),
    classes,
    rejected,
    hasTestRows: usable.some(({ given }) => given === SPLITS.indexOf("test")),
    warnings:
      regiven > 0 ? [`The catalog lists ${counted(regiven, "image")} under two splits. Each is used in one.`] : [],
  };
}

async function refuseHopeless(
  run: Run<ImagesRequest>,
  summary: CatalogSummary,
  usable: Tally[],
  { warehouse }: Context<"warehouse">,
): Promise<void> {
  const { groupBy, minImagesPerClass, maxImagesPerClass } = run.request;
  if (summary.rows === 0) {
    throw new InputError("empty-catalog", `${run.request.source} lists no images`, {
      fix: "Export it again, and check that it has a row for each image.",
    });
  }
  const eligible = new Set(eligibleClasses(summary, run.request));
  if (eligible.size < 2) {
    const commonest = Object.entries(summary.rejected).sort(([, a], [, b]) => b - a)[0]?.[0];
    const [first] = commonest
      ? await collect(warehouse.query(queries.rejected(run, commonest), queries.rejectedRow))
      : [];
    const counts = summary.classes.map(({ label, available }) => ({ label, images: available }));
    const example = first?.detail ? `${first.id}: ${first.detail}` : undefined;
    throw tooFewClasses({ counts, leftOut: summary.rejected, example }, minImagesPerClass);
  }
  const sample = sum(
    summary.classes.map(({ available }, at) => (eligible.has(at) ? Math.min(available, maxImagesPerClass) : 0)),
  );
  if (sample > MAX_SAMPLE) {
    const message = `The sample would have ${formatNumber(sample)} images, and the limit is ${formatNumber(MAX_SAMPLE)}`;
    throw new InputError("sample-too-large", message, { fix: "Lower --max-images-per-class." });
  }
  if ((groupBy === "location" || groupBy === "sequence") && !usable.some((tally) => tally[`${groupBy}s`] > 0)) {
    throw new InputError("no-groups", `--group-by ${groupBy} was asked for, but the source gives no ${groupBy}s`, {
      fix: `Name the column with --${groupBy}-column, or leave out --group-by.`,
    });
  }
}
