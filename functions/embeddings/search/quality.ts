import { sum } from "../../../shared/collections/index.js";
import type { Cosines } from "../maths/cosines.js";
import { sampleIndexes } from "../maths/random.js";
import { type Nearest, RECALL_AT } from "./nearest.js";
import type { IndexQuality } from "./types.js";

/** Items this close to the twentieth are tied with it, and any of them is a right answer. */
const TIE = 1e-6;

/** Samples stored vectors and finds their exact neighbours, the item itself included, to judge searches by. */
export function examiner(cosines: Cosines, size: number, random: () => number): (nearest: Nearest) => IndexQuality {
  const items = sampleIndexes(cosines.vectors.count, size, random, (item) => cosines.hasDirection(item));
  const queries = items.flatMap((item) => cosines.direction([item]) ?? []);
  const truths = cosines.nearest(queries, RECALL_AT);
  return (nearest) => {
    if (queries.length === 0) return { recall: 0, latency: 0, queries: 0 };
    const start = performance.now();
    const answers = queries.map((query) => nearest(query, RECALL_AT));
    const latency = (performance.now() - start) / 1000 / queries.length;
    const recalls = truths.map((truth, query) => {
      const least = (truth.at(-1)?.score ?? 0) - TIE;
      return (answers[query] ?? []).filter(({ score }) => score >= least).length / truth.length;
    });
    return { recall: sum(recalls) / queries.length, latency, queries: queries.length };
  };
}
