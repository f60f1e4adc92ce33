import { leftOutLines, verdictLines } from "../../shared/summary/index.js";
import { counted, formatNumber, formatPercent } from "../../shared/text/index.js";
import { describeReason } from "./filtering/account.js";
import { type EmbeddingsOutcome, heldOutMetrics, versionMetrics } from "./outcome.js";
import { times } from "./quality/lift.js";

/** A run's outcome as paragraphs of lines, for a terminal. */
export function summarise(outcome: EmbeddingsOutcome): string[][] {
  return [accounts(outcome), verdict(outcome)];
}

function accounts({ counts: { used, rows, items, groups, leftOut } }: EmbeddingsOutcome): string[] {
  return [
    `Used ${formatNumber(used)} of ${counted(rows, "row")}: ${counted(items, "item")} in ${counted(groups, "group")}.`,
    ...leftOutLines(leftOut, describeReason),
  ];
}

function verdict({ metrics, outputs }: EmbeddingsOutcome): string[] {
  const measured = heldOutMetrics.safeParse(metrics).data;
  return [
    ...(measured
      ? [
          `Hit rate at 10: ${formatPercent(measured.hitRate)} of ${counted(measured.heldOut, "held-out item")}. Popular items score ${formatPercent(measured.popularityHitRate)}, so the lift is ${times(measured.lift)}.`,
        ]
      : []),
    ...verdictLines(`Version ${outputs.version}`, metrics.gates),
  ];
}

export function describeVersion(metrics: Record<string, unknown>): string {
  const { items = 0, hitRate, lift } = versionMetrics.safeParse(metrics).data ?? {};
  const quality =
    hitRate === undefined || lift === undefined ? "" : `, hit rate ${formatPercent(hitRate)}, lift ${times(lift)}`;
  return `${counted(items, "item")}${quality}`;
}
