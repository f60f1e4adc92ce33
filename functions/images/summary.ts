import { leftOutLines, verdictLines } from "../../shared/summary/index.js";
import { alignColumns, counted, formatNumber, formatPercent } from "../../shared/text/index.js";
import { describeReason } from "./dataset/reasons.js";
import type { ImagesCounts, ImagesOutcome } from "./outcome.js";

const SHOWN_CLASSES = 30;

export const GROUPINGS: Record<ImagesCounts["groupedBy"], string> = {
  location: "Each camera location is wholly in one split.",
  sequence: "Frames of one sequence, and near duplicates, stay in one split.",
  duplicates: "Near duplicates stay in one split.",
  none: "Images were split one by one, so similar ones may be on both sides.",
};

/** A run's outcome as paragraphs of lines, for a terminal. */
export function summarise(outcome: ImagesOutcome): string[][] {
  return [classTable(outcome), accounts(outcome.counts), fetchPlan(outcome.counts), verdict(outcome)];
}

export function wholePercent(share: number | null | undefined): string {
  return typeof share === "number" ? formatPercent(share, 0) : "-";
}

export function describeVersion({ accuracy }: Record<string, unknown>): string {
  return typeof accuracy === "number" ? `accuracy ${formatPercent(accuracy)}` : "accuracy unknown";
}

function classTable({ counts, metrics }: ImagesOutcome): string[] {
  const measured = new Map(metrics.perClass?.map((one) => [one.label, one]));
  const kept = counts.perClass.filter(({ leftOut }) => !leftOut);
  const rows = kept.slice(0, SHOWN_CLASSES).map(({ label, rows, training, validation, test, spare }) => {
    const scores = measured.get(label);
    const figures = [rows, training, validation, test, spare].map(formatNumber);
    return [label, ...figures, ...(scores ? [wholePercent(scores.precision), wholePercent(scores.recall)] : [])];
  });
  const header = [
    "Class",
    "Rows",
    "Training",
    "Validation",
    "Test",
    "Spare",
    ...(measured.size ? ["Precision", "Recall"] : []),
  ];
  const more = kept.length - rows.length;
  return [
    ...alignColumns([header, ...rows]),
    ...(more > 0 ? [`and ${formatNumber(more)} more, which ${counts.fetch ? "--json" : "the report"} lists`] : []),
  ];
}

function accounts({ used, rows, classes, leftOut, groupedBy, fetch }: ImagesCounts): string[] {
  return [
    `${fetch ? "Would use" : "Used"} ${formatNumber(used)} of ${counted(rows, "row")}, in ${formatNumber(classes)} classes. ${GROUPINGS[groupedBy]}`,
    ...leftOutLines(leftOut, describeReason),
  ];
}

function fetchPlan({ fetch }: ImagesCounts): string[] {
  if (!fetch) return [];
  const { download, read, stored, examples } = fetch;
  const actions = [
    download > 0 && `download ${counted(download, "image")}`,
    read > 0 && `read ${counted(read, "image")} from files`,
    stored > 0 && `reuse ${counted(stored, "image")} already stored`,
  ];
  return [
    `Would ${new Intl.ListFormat("en-GB").format(actions.filter((action) => action !== false))}.${examples.length > 0 ? " For example:" : ""}`,
    ...examples.map((address) => `  ${address}`),
    "Nothing was fetched. Failures and duplicates show only in a real run, and can change the splits.",
  ];
}

function verdict({ metrics, outputs }: ImagesOutcome): string[] {
  const { accuracy, interval, images = 0, gates = [] } = metrics;
  if (!outputs.version) return [];
  const range = interval?.map((bound) => formatPercent(bound)).join(" to ");
  return [
    typeof accuracy === "number"
      ? `Accuracy ${formatPercent(accuracy)} on ${counted(images, "held-out image")} (95% interval: ${range}).`
      : "The accuracy is unknown, as no image could be held out.",
    ...verdictLines(`Model ${outputs.version}`, gates),
  ];
}
