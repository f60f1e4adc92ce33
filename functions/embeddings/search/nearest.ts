import type { Graph } from "../../../shared/neighbours/index.js";
import { byScore, type Cosines, type Scored } from "../maths/cosines.js";

/** Recall is counted among this many. */
export const RECALL_AT = 20;

/** The `size` items nearest to a unit query, best first. `effort` widens a search that is not exact. */
export type Nearest = (query: Float32Array, size: number, effort?: number) => Scored[];

/** A graph search for more than this share of the catalog costs more than reading it all. */
const WIDEST_SHARE = 0.1;

export function exactly(cosines: Cosines): Nearest {
  return (query, size) => cosines.nearest([query], size)[0] ?? [];
}

export function widestBreadth(cosines: Cosines): number {
  return WIDEST_SHARE * cosines.vectors.count;
}

/** `breadth` is how many candidates the search keeps when it wants 20. Scores are those of exact search. */
export function byGraph(cosines: Cosines, graph: Graph, breadth: number): Nearest {
  const exact = exactly(cosines);
  return (query, size, effort = 1) => {
    const candidates = Math.ceil(effort * breadth * Math.max(1, size / RECALL_AT));
    const keys = candidates > widestBreadth(cosines) ? [] : graph.search(query, candidates);
    if (keys.length < size) return exact(query, size);
    const items: number[] = [];
    for (let at = 0; at < size; at++) items.push(Number(keys[at]));
    return cosines.score(query, items).sort(byScore);
  };
}
