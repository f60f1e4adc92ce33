import { counted, formatNumber, formatPercent } from "../../shared/text/index.js";
import { describeReason } from "./filtering/account.js";
import { type EmbeddingsOutcome, heldOutMetrics, versionMetrics } from "./outcome.js";
import { times } from "./quality/lift.js";

/** A run's outcome as paragraphs of lines, for a terminal. */
export function summarise(outcome: EmbeddingsOutcome): string[][] {
  return [accounts(outcome), verdict(outcome)];
}

function accounts({ counts: { used, rows, items, groups, leftOut } }: EmbeddingsOutcome): string[] {
  const width = formatNumber(rows).length;
  return [
    `Used ${formatNumber(used)} of ${counted(rows, "row")}: ${counted(items, "item")} in ${counted(groups, "group")}.`,
    ...Object.entries(leftOut).map(
      ([reason, count]) => `  ${formatNumber(count).padStart(width)} left out: ${describeReason(reason)}`,
    ),
  ];
}

function verdict({ metrics, outputs, status }: EmbeddingsOutcome): string[] {
  const measured = heldOutMetrics.safeParse(metrics).data;
  return [
    ...(measured
      ? [
          `Hit rate at 10: ${formatPercent(measured.hitRate)} of ${counted(measured.heldOut, "held-out item")}. Popular items score ${formatPercent(measured.popularityHitRate)}, so the lift is ${times(measured.lift)}.`,
        ]
      : []),
    status === "succeeded"
      ? `Version ${outputs.version} became current.`
      : `Version ${outputs.version} was refused. It is kept for inspection, and this run did not make it current.`,
    ...metrics.gates.map(({ passed, detail }) => `  ${passed ? "" : "Failed: "}${detail}`),
  ];
}

export function describeVersion(metrics: Record<string, unknown>): string {
  const { items = 0, hitRate, lift } = versionMetrics.safeParse(metrics).data ?? {};
  const quality =
    hitRate === undefined || lift === undefined ? "" : `, hit rate ${formatPercent(hitRate)}, lift ${times(lift)}`;
  return `${counted(items, "item")}${quality}`;
}
