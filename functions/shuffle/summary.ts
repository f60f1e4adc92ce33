import { leftOutLines } from "../../shared/summary/index.js";
import { alignColumns, counted, formatBytes, formatNumber, formatPercent } from "../../shared/text/index.js";
import type { ClassCounts } from "./classes.js";
import { sizesOf } from "./mixing.js";
import type { ShuffleOutcome } from "./outcome.js";

const SHOWN_CLASSES = 20;

const REASONS: Record<string, string> = {
  duplicate: "a copy of another record",
  corrupt: "corrupt, by a checksum or in its compression",
  truncated: "cut short by the end of its file",
};

export function describeReason(reason: string): string {
  return REASONS[reason] ?? reason;
}

export function classTable(classes: ClassCounts, total: number): string[] {
  if (classes.perClass.length === 0) return [];
  const rows = [...sizesOf(classes)].map(([label, records]) => [
    label,
    formatNumber(records),
    formatPercent(records / total),
  ]);
  const more = rows.length - SHOWN_CLASSES;
  return [
    ...alignColumns([["Class", "Records", "Share"], ...rows.slice(0, SHOWN_CLASSES)]),
    ...(more > 0 ? [`and ${formatNumber(more)} more, which --json lists`] : []),
  ];
}

export function describeMixing({ mean, byChance }: NonNullable<ShuffleOutcome["metrics"]["mixing"]>): string {
  return `A shard's classes are on average ${formatPercent(mean)} from the whole set's. A random draw gives about ${formatPercent(byChance)}.`;
}

/** A run's outcome as paragraphs of lines, for a terminal. */
export function summarise({ counts, metrics }: ShuffleOutcome): string[][] {
  const { records, files, shards, bytes, uncompressedBytes, leftOut } = counts;
  return [
    classTable(counts, records),
    [
      `Shuffled ${counted(records, "record")} from ${counted(files, "file")} into ${counted(shards, "shard")}: ${formatBytes(bytes)}, or ${formatBytes(uncompressedBytes)} uncompressed.`,
      ...leftOutLines(leftOut, describeReason),
      ...(metrics.mixing ? [describeMixing(metrics.mixing)] : []),
    ],
  ];
}
