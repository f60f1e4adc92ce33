/** The report's sections on what was left out or changed, and on how the run was set. */
import { groupBy } from "../../../shared/collections/index.js";
import { withoutSecrets } from "../../../shared/http/secrets.js";
import { type Content, html, type Section } from "../../../shared/report/index.js";
import { fold, namedValue, settingsFold } from "../../../shared/report/parts.js";
import { counted, formatNumber } from "../../../shared/text/index.js";
import { describeReason } from "../dataset/reasons.js";
import type { ReportContents } from "./contents.js";

const UNLISTED: Record<string, string> = {
  "not-sampled": "Nothing is wrong with these. Raise --max-images-per-class to use more of them.",
  spare: "They are in the spares folder, and none is from the same group as an image that the model learned from.",
};

export function leftOutSection({ outcome: { counts }, examples, request }: ReportContents): Section {
  const reasons = Object.entries(counts.leftOut).map(([reason, rows]) => {
    const own = examples.filter((drop) => drop.reason === reason);
    const items: Content[] = own.map(({ id, detail }) => html`<code>${id}</code> <span class="soft">${detail}</span>`);
    if (rows > own.length)
      items.push(UNLISTED[reason] ?? `and ${formatNumber(rows - own.length)} more, in dropped.csv`);
    if (reason === "junk-label")
      items.push(`These count as junk, which --junk-labels changes: ${request.junkLabels.join(", ")}`);
    return fold(html`<b>${counted(rows, "row")}</b>: ${describeReason(reason)}`, items);
  });
  return {
    title: "What was left out",
    body: html`<p>The source has ${counted(counts.rows, "row")}: one for each file in a folder, line in a table or annotation.
      ${reasons.length === 0 ? "All are in the dataset." : `The dataset took ${formatNumber(counts.used)}. Click on a reason to see more about the other ${formatNumber(counts.rows - counts.used)}.`}</p>${reasons}`,
  };
}

export function changesSection({ catalog, dataset }: ReportContents): Section | false {
  const merged = catalog.classes.filter(({ spellings }) => new Set(spellings.map((one) => one.normalize())).size > 1);
  const renamed = dataset.labels.filter(({ label, name }) => label !== name);
  const converted = groupBy(
    dataset.images.filter((image) => image.converted),
    (image) => image.converted,
  );
  const folds = [
    merged.length > 0 &&
      fold(
        html`<b>${counted(merged.length, "label")}</b>: merged from spellings that differ only in case or spacing`,
        merged.map(({ label, spellings }) => html`${spellings.map((one) => `"${one}"`).join(", ")} → <b>${label}</b>`),
      ),
    renamed.length > 0 &&
      fold(
        html`<b>${counted(renamed.length, "label")}</b>: respelled in dataset.csv, which allows only the letters A to Z, digits and underscores`,
        renamed.map(({ label, name }) => html`${label} → <code>${name}</code>`),
      ),
    ...[...converted].map(([why, images]) =>
      fold(
        html`<b>${counted(images.length, "image")}</b>: converted to plain JPEG (${why})`,
        images.map(({ id }) => html`<code>${id}</code>`),
      ),
    ),
  ].filter(Boolean);
  return folds.length > 0 && { title: "What was changed", body: html`<p>Your own files are untouched.</p>${folds}` };
}

export function settingsSection({ request, model }: ReportContents): Section {
  const { dryRun: _dryRun, baseUrl, ...options } = request;
  const facts = Object.entries(model?.facts ?? {}).filter(([, value]) => value !== null);
  const rounded = (value: unknown): unknown => (typeof value === "number" ? Number(value.toPrecision(3)) : value);
  return {
    title: "How it was made",
    body: [
      settingsFold({ baseUrl: baseUrl && withoutSecrets(baseUrl), ...options }, "source"),
      model &&
        fold(
          "Training",
          facts.map(([name, value]) => namedValue(name, rounded(value))),
        ),
    ],
  };
}
