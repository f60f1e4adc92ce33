import { setImmediate } from "node:timers/promises";
import type { Graph, GraphBuilder, Graphs } from "../../../shared/neighbours/index.js";
import type { Cosines } from "../maths/cosines.js";
import { seededRandom } from "../maths/random.js";
import type { Vectors } from "../maths/types.js";
import { byGraph, RECALL_AT, widestBreadth } from "./nearest.js";
import { examiner } from "./quality.js";

/** Adding blocks the thread. Between batches, timers and signals are heard. */
const BATCH = 16_384;
const LEAST_RECALL = 0.95;
/** Misses come a whole query at a time, so the sample must be large enough to be allowed this many. */
const QUERIES_MISSED = 12.5;
const MOST_QUERIES = 5000;
const WIDENING = 1.25;

/**
 * Each batch is a random sample, since items added in order of popularity leave the graph's clusters poorly linked.
 * Once the first has laid the long links, a batch goes in region by region, which halves the waiting for memory.
 */
export async function buildGraph(
  graphs: Graphs,
  cosines: Cosines,
  seed: number,
  threads: number,
): Promise<GraphBuilder> {
  const { count, dimensions } = cosines.vectors;
  const random = seededRandom(seed, "graph");
  const order: number[] = [];
  for (let item = 0; item < count; item++) {
    if (!cosines.hasDirection(item)) continue;
    const place = Math.floor(random() * (order.length + 1));
    order.push(order[place] ?? item);
    order[place] = item;
  }
  const graph = graphs.create(dimensions);
  for (let from = 0; from < order.length; from += BATCH) {
    const items = order.slice(from, from + BATCH);
    if (from > 0) {
      const regions = new Map(items.map((item) => [item, regionOf(cosines.vectors, item)]));
      items.sort((a, b) => (regions.get(a) ?? 0) - (regions.get(b) ?? 0));
    }
    const units = new Float32Array(items.length * dimensions);
    for (const [at, item] of items.entries()) units.set(cosines.direction([item]) ?? [], at * dimensions);
    graph.add(BigUint64Array.from(items, BigInt), units, threads);
    await setImmediate();
  }
  return graph;
}

/** A number for the two half-axes along which an item lies most. */
function regionOf({ dimensions, values }: Vectors, item: number): number {
  let [first, second, largest, next] = [0, 0, 0, 0];
  for (let axis = 0; axis < dimensions; axis++) {
    const value = values[item * dimensions + axis] as number;
    const size = Math.abs(value);
    if (size <= next) continue;
    const half = 2 * axis + Number(value > 0);
    if (size > largest) [first, second, largest, next] = [half, first, size, largest];
    else [second, next] = [half, size];
  }
  return 2 * dimensions * first + second;
}

/**
 * The narrowest search that misses at most half of what the gate allows, since the gate draws another sample.
 * Undefined when exact search would be quicker.
 */
export function tuneBreadth(graph: Graph, cosines: Cosines, minRecall: number, seed: number): number | undefined {
  const target = (1 + Math.max(minRecall, LEAST_RECALL)) / 2;
  const queries = Math.min(MOST_QUERIES, Math.round(QUERIES_MISSED / (1 - target)));
  const examine = examiner(cosines, queries, seededRandom(seed, "tuning"));
  for (let breadth = RECALL_AT; breadth <= widestBreadth(cosines); breadth = Math.ceil(breadth * WIDENING)) {
    if (examine(byGraph(cosines, graph, breadth)).recall >= target) return breadth;
  }
  return undefined;
}
