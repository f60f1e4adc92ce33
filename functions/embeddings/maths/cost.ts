import { MOST_BYTES } from "../../../shared/wasm/index.js";
import { alsBytes, alsWidth, LEAST_TURNS } from "./als.js";
import { svdBytes, svdWidth } from "./svd.js";
import type { TrainingCost, TrainingSize } from "./types.js";

/** Multiply-adds a second on one core, as on a server that is busy with other work. */
const SPARSE_RATE = 1.5e9;
const DENSE_RATE = 2e9;
/** Left for the outputs and scratch of further threads. */
const THREADS_BYTES = 300e6;

export function trainingCost(size: TrainingSize): TrainingCost {
  const { method, rows, columns, entries, dimensions } = size;
  const als = method === "pmi-als";
  const width = als ? alsWidth(dimensions) : svdWidth(dimensions);
  const workspace = als ? alsBytes(size) : svdBytes(size);
  const matrix = 4 * rows + (als ? 8 : 4) * entries;
  const checkpoint = (als ? 8 : 4) * columns * width;
  const sparseWork = 2 * entries * width * (als ? LEAST_TURNS + 1 : 1);
  const denseWork = (als ? 4 : 2) * columns * width ** 2 + 50 * width ** 3;
  const stepSeconds = sparseWork / SPARSE_RATE + denseWork / DENSE_RATE;
  return {
    // One checkpoint is read, and another written.
    bytes: workspace + matrix + 2 * checkpoint + 4 * columns * dimensions,
    stepSeconds,
    addressable: workspace + THREADS_BYTES <= MOST_BYTES && entries < 2 ** 32,
  };
}
