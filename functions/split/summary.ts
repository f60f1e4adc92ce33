import { leftOutLines } from "../../shared/summary/index.js";
import { alignColumns, counted, formatBytes, formatNumber, formatPercent } from "../../shared/text/index.js";
import { SPLITS } from "./encoders/encoder.js";
import type { SplitCounts, SplitOutcome } from "./outcome.js";
import { describeReason } from "./reasons.js";

/** A header, and a row for each split. */
export function splitTable(counts: SplitCounts): string[][] {
  const hasGroups = SPLITS.some((split) => counts.sizes[split].groups > 0);
  const rows = SPLITS.map((split) => {
    const { files, bytes, groups } = counts.sizes[split];
    const size = [formatNumber(counts[split]), formatPercent(counts[split] / counts.used)];
    return [split, ...size, ...(hasGroups ? [formatNumber(groups)] : []), formatNumber(files), formatBytes(bytes)];
  });
  return [["Split", "Records", "Share", ...(hasGroups ? ["Groups"] : []), "Files", "Size"], ...rows];
}

export function summarise({ counts }: SplitOutcome): string[][] {
  const wrote = `Wrote ${formatNumber(counts.used)} of ${counted(counts.rows, "row")}.`;
  return [alignColumns(splitTable(counts)), [wrote, ...leftOutLines(counts.leftOut, describeReason)]];
}
