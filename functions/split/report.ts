import { baseName } from "../../shared/locations/index.js";
import { cards, html, renderPage, type Section, searchBox } from "../../shared/report/index.js";
import { fold, settingsFold, table } from "../../shared/report/parts.js";
import { counted, formatNumber, formatPercent } from "../../shared/text/index.js";
import { SPLITS } from "./encoders/encoder.js";
import { FILES, splitFolder } from "./files.js";
import { largestOf } from "./output/census.js";
import type { Reason } from "./output/left-out.js";
import { crossesSplits, type Spread } from "./output/overlaps.js";
import { type Findings, membersOf } from "./output/warnings.js";
import { describeReason } from "./reasons.js";
import type { FeatureSpec } from "./records/spec.js";
import { foreignOptions } from "./request.js";
import { splitTable } from "./summary.js";

export interface ReportContents extends Findings {
  warnings: string[];
  features: Record<string, FeatureSpec>;
  reasons: Reason[];
  /** The encoder's own. */
  section: Section | undefined;
}

export function renderReport(contents: ReportContents): string {
  const { request, counts, labels, groups } = contents;
  return renderPage({
    title: `Records from ${baseName(request.manifest)}`,
    subtitle: `${formatNumber(counts.used)} of ${counted(counts.rows, "row")}, by the encoder ${baseName(request.encoder ?? "")}`,
    lead: cards([
      ...SPLITS.map(
        (split) => [formatNumber(counts[split]), `${split}, ${formatPercent(counts[split] / counts.used)}`] as const,
      ),
      [formatNumber(counts.rows - counts.used), "left out"],
    ]),
    warnings: contents.warnings,
    sections: [
      splitsSection(contents),
      labels.length > 0 && spreadSection("Label", largestOf([...labels]), labels.length, () => false),
      groups.keys > 0 && spreadSection("Group", groups.largest, groups.keys, crossesSplits),
      contents.section,
      identicalSection(contents),
      contents.reasons.length > 0 && leftOutSection(contents),
      readingSection(contents),
      settingsSection(contents),
    ],
  });
}

function splitsSection({ request, counts, given, drawn, groups }: ReportContents): Section {
  const unit = groups.keys > 0 ? "its group" : "its id";
  const way = request.exactShares
    ? `was dealt by ${unit}, to meet the shares exactly. Adding rows can move others.`
    : `went by a seeded hash of ${unit}, so adding rows moves none.`;
  const how =
    drawn === 0
      ? "The splits are as they were given."
      : `${given > 0 ? `${counted(given, "row")} came with a split. Each other` : "Each"} row ${way}`;
  return { title: "Splits", body: html`<p>${how}</p>${table(splitTable(counts))}` };
}

function spreadSection(what: string, shown: Spread[], total: number, isDivided: (one: Spread) => boolean): Section {
  const rows = shown.map((one) => [
    html`${one.key}${isDivided(one) && html` <span class="bad">divided</span>`}`,
    ...SPLITS.map((split) => (one.rows[split] > 0 ? formatNumber(one.rows[split]) : html`<span class="soft">–</span>`)),
  ]);
  const which = total > shown.length ? `the largest ${shown.length} of ` : "";
  return {
    title: `${what}s`,
    body: html`<p>The records of ${which}${counted(total, what.toLowerCase())}, in each split.</p>
      ${shown.length > 20 && searchBox(`Find a ${what.toLowerCase()}`)}
      ${table([[what, ...SPLITS], ...rows], (at) => shown[at]?.key ?? "")}`,
  };
}

function identicalSection({ contents }: ReportContents): Section | false {
  const body = html`<p>${counted(contents.crossing, "case")} of the same content in more than one split. ${FILES.identical} lists every row.</p>
    <ul>${contents.examples.map((spread) => html`<li>${membersOf(spread)}</li>`)}</ul>`;
  return contents.crossing > 0 && { title: "Identical content", body };
}

function leftOutSection({ reasons }: ReportContents): Section {
  const folds = reasons.map(({ reason, rows, examples }) => {
    const items = examples.map(({ id, detail }) => html`<code>${id}</code> <span class="soft">${detail}</span>`);
    const more =
      rows > examples.length ? [`and ${formatNumber(rows - examples.length)} more, in ${FILES.dropped}`] : [];
    return fold(html`<b>${counted(rows, "row")}</b>: ${describeReason(reason)} <span class="soft">${reason}</span>`, [
      ...items,
      ...more,
    ]);
  });
  return { title: "What was left out", body: folds };
}

function readingSection({ features, request }: ReportContents): Section {
  const lines = Object.entries(features).map(([name, { kind, shape = [], dtype, decode }]) => {
    const parser = kind === "fixed" ? `FixedLenFeature([${shape}], tf.${dtype})` : `VarLenFeature(tf.${dtype})`;
    return `    ${JSON.stringify(name)}: tf.io.${parser},${decode ? `  # ${decode}` : ""}\n`;
  });
  const code = `spec = {\n${lines.join("")}}
files = tf.io.gfile.glob("${splitFolder(request, "train")}/*.tfrecord")
train = tf.data.TFRecordDataset(files).map(lambda record: tf.io.parse_single_example(record, spec))`;
  const body = html`<p>From this page's folder. ${FILES.manifest} has the same spec, and says which file holds each id.</p><pre>${code}</pre>`;
  return { title: "Reading the records", body };
}

function settingsSection({ request }: ReportContents): Section {
  const hidden = ["splitsFolder", ...foreignOptions(request).map(({ name }) => name)];
  const shown = Object.fromEntries(Object.entries(request).filter(([name]) => !hidden.includes(name)));
  return { title: "How it was made", body: settingsFold(shown, "manifest") };
}
