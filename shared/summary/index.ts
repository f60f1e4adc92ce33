/** What every pipeline's outcome says in the same way. */
import { z } from "zod";
import type { Gate } from "../registry/index.js";
import { formatNumber } from "../text/index.js";

/** `rows` is always `used` plus the sum of `leftOut`. */
export const rowCounts = z.object({ rows: z.int(), used: z.int(), leftOut: z.record(z.string(), z.int()) });

/** A line for each reason that left something out, in words. */
export function leftOutLines(leftOut: Record<string, number>, describe: (reason: string) => string): string[] {
  const met = Object.entries(leftOut).filter(([, count]) => count > 0);
  const width = Math.max(0, ...met.map(([, count]) => formatNumber(count).length));
  return met.map(([reason, count]) => `  ${formatNumber(count).padStart(width)} left out: ${describe(reason)}`);
}

/** What became of a published version. `name` is as in "Model v2". */
export function verdictLines(name: string, gates: readonly Gate[]): string[] {
  return [
    gates.every(({ passed }) => passed)
      ? `${name} became current.`
      : `${name} was refused. It is kept for inspection, and this run did not make it current.`,
    ...gates.map(({ passed, detail }) => `  ${passed ? "" : "Failed: "}${detail}`),
  ];
}

/** Text as one word of a command that the user may paste. */
export function shellWord(text: string): string {
  return /^[\w.:/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
