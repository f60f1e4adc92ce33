import type { Graph } from "../../../shared/neighbours/index.js";
import { byScore, type Cosines, type Scored } from "../maths/cosines.js";

/** Recall is counted among this many. */
export const RECALL_AT = 20;

/** The `size` items nearest to a unit query, best first. A `mixed` query is the mean of several items. */
export type Nearest = (query: Float32Array, size: number, mixed?: boolean) => Scored[];

/** A graph search for more than this share of the catalog costs more than reading it all. */
const WIDEST_SHARE = 0.1;

/**
 * The mean of unlike items lies between clusters, and a graph finds only one of them. So a mixed query is searched
 * exactly while the vectors hold up to this many numbers, which takes some 5 ms, and beyond that very widely.
 */
const MIXED_EXACT_UP_TO = 25e6;
const MIXED_WIDENING = 32;

export function exactly(cosines: Cosines): Nearest {
  return (query, size) => cosines.nearest([query], size)[0] ?? [];
}

export function widestBreadth(cosines: Cosines): number {
  return WIDEST_SHARE * cosines.vectors.count;
}

/** `breadth` is how many candidates the search keeps when it wants 20. Scores are those of exact search. */
export function byGraph(cosines: Cosines, graph: Graph, breadth: number): Nearest {
  const exact = exactly(cosines);
  return (query, size, mixed) => {
    if (mixed && cosines.vectors.values.length <= MIXED_EXACT_UP_TO) return exact(query, size);
    const candidates = Math.ceil((mixed ? MIXED_WIDENING : 1) * breadth * Math.max(1, size / RECALL_AT));
    const keys = candidates > widestBreadth(cosines) ? [] : graph.search(query, candidates);
    if (keys.length < size) return exact(query, size);
    const items: number[] = [];
    for (let at = 0; at < size; at++) items.push(Number(keys[at]));
    return cosines.score(query, items).sort(byScore);
  };
}
