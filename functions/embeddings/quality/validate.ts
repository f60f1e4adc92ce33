/** The schema that a set of vectors must fit, which follows the request. */
import type { Gate } from "../../../shared/registry/index.js";
import { counted, formatNumber, formatPercent } from "../../../shared/text/index.js";
import type { Statistics } from "../export/statistics.js";
import type { EmbeddingsRequest } from "../request.js";

/** What makes the vectors unfit to be indexed at all. */
export function anomalies(found: Statistics, { dimensions }: Pick<EmbeddingsRequest, "dimensions">): string[] {
  const { items, vectors, repeatedIds, notFinite, zeroVectors } = found;
  return [
    vectors !== items && `There are ${counted(vectors, "vector")} for ${counted(items, "item")}.`,
    found.dimensions !== dimensions && `The vectors have ${found.dimensions} dimensions, not ${dimensions}.`,
    repeatedIds > 0 && `${counted(repeatedIds, "id is", "ids are")} repeated.`,
    notFinite > 0 && `${counted(notFinite, "vector holds", "vectors hold")} a value that is not a finite number.`,
    zeroVectors === vectors && "Every vector is all zeros.",
  ].filter((anomaly) => anomaly !== false);
}

export function schemaGate(found: Statistics, request: Pick<EmbeddingsRequest, "dimensions" | "maxZeroVectors">): Gate {
  const { items, dimensions, zeroVectors } = found;
  const problems = anomalies(found, request);
  if (zeroVectors < items && zeroVectors > items * request.maxZeroVectors) {
    problems.push(
      `${formatNumber(zeroVectors)} of ${counted(items, "vector")} are all zeros, and --max-zero-vectors allows ${formatPercent(request.maxZeroVectors)}. Raise --dimensions or --min-item-frequency.`,
    );
  }
  const sound = `Each of ${counted(items, "distinct id")} has ${dimensions} finite values.`;
  return { name: "schema", passed: problems.length === 0, detail: problems.join(" ") || sound };
}

export function driftGate(items: number, current: { version: string; items: number }, maxItemDrift: number): Gate {
  const drift = Math.abs(items - current.items) / Math.max(items, current.items);
  const passed = drift <= maxItemDrift;
  const counts = `It has ${counted(items, "item")}, and ${current.version} has ${formatNumber(current.items)}`;
  const excess = `: they differ by ${formatPercent(drift, 0)}, and --max-item-drift allows ${formatPercent(maxItemDrift, 0)}`;
  return { name: "drift", passed, detail: `${counts}${passed ? "" : excess}.` };
}
