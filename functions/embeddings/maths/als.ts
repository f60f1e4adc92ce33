/**
 * Implicit weighted ALS on a symmetric matrix of scores r. It minimises Σ w (p − x·y)² + λ (Σ ‖x‖² + Σ ‖y‖²) over all
 * pairs, where w = 1 + |r|, and p is 1 if r is positive and otherwise 0. So a negative score is a confident "no".
 */
import { Workspace } from "../../../shared/wasm/index.js";
import { Dense } from "./dense.js";
import type { Fit, FitOptions } from "./fit.js";
import { alsKernels, SCRATCH_ROWS } from "./kernels/als.js";
import { roundUp } from "./kernels/lanes.js";
import { seededRandom } from "./random.js";
import type { SparseRows } from "./sparse.js";
import type { TrainingSize } from "./types.js";

const LAMBDA = 1;
/** A step solves one side, so this is 20 iterations. */
const ALS_STEPS = 40;
const LEAST_IMPROVEMENT = 0.01;
/** Conjugate gradients take at least this many turns a row, and more while a step costs under `SPARE_WORK`. */
export const LEAST_TURNS = 3;
const SPARE_WORK = 4e8;
/** The scores pass through WebAssembly's memory a block at a time, so it never holds a second copy of them all. */
const BLOCK_ENTRIES = 2 ** 22;
const ENTRIES_A_THREAD = 100_000;
const ROW_STRIDE = 8;

export function alsWidth(dimensions: number): number {
  return roundUp(dimensions, 4);
}

export function alsBytes({ rows, entries, dimensions }: Omit<TrainingSize, "method">, threads = 1): number {
  const width = alsWidth(dimensions);
  const floats = (3 * rows + threads * SCRATCH_ROWS) * width + 2 * rows + 2 * blockSize(rows, entries);
  return 4 * floats + Dense.bytes(width);
}

function blockSize(rows: number, entries: number): number {
  return Math.min(entries, Math.max(rows, BLOCK_ENTRIES));
}

export async function openAls(matrix: SparseRows, { dimensions, seed, ...options }: FitOptions): Promise<Fit> {
  const { rows: items, columns, values } = matrix;
  if (items !== columns || !values) throw new TypeError("ALS needs a square matrix of scores");
  const entries = values.length;
  const width = alsWidth(dimensions);
  const threads = Math.max(1, Math.min(options.threads, Math.floor(entries / ENTRIES_A_THREAD)));
  const turns = Math.max(LEAST_TURNS, Math.min(2 * width, Math.floor(SPARE_WORK / (entries * width))));

  const workspace = new Workspace(alsBytes({ rows: items, columns, entries, dimensions }, threads), threads > 1);
  const team = await alsKernels(width).team(workspace, threads);
  const dense = new Dense(workspace, team, items, width);
  const both = workspace.floats(2 * items * width);
  const [x, y] = [both.subarray(0, items * width), both.subarray(items * width)];
  const whitened = workspace.floats(items * width);
  const losses = workspace.floats(items);
  const scratch = workspace.floats(threads * SCRATCH_ROWS * width);
  const starts = workspace.integers(items + 1);
  const indexes = workspace.integers(blockSize(items, entries));
  const scores = workspace.floats(indexes.length);
  const startOf = (row: number): number => matrix.starts[row] as number;

  const solveRows = async (own: Float32Array): Promise<void> => {
    for (let first = 0, end = 0; first < items; first = end) {
      const offset = startOf(first);
      for (; end < items && startOf(end + 1) - offset <= indexes.length; end++) {
        starts[end + 1 - first] = startOf(end + 1) - offset;
      }
      if (end === first) throw new RangeError(`Row ${first} has more scores than there are items`);
      indexes.set(matrix.indexes.subarray(offset, startOf(end)));
      scores.set(values.subarray(offset, startOf(end)));
      const outputs = [own.subarray(first * width), losses.subarray(first)];
      await team.spread("solve", end - first, ROW_STRIDE, [
        starts,
        indexes,
        scores,
        whitened,
        ...outputs,
        scratch,
        turns,
      ]);
    }
  };

  /** Gives the loss afterwards. Whitening by YᵀY + λI takes that term out of each row's system, and conditions it. */
  const solveSide = async (own: Float32Array, others: Float32Array): Promise<number> => {
    const axes = await dense.axes(others);
    const roots = axes.values.map((value) => Math.sqrt(Math.max(0, value) + LAMBDA));
    const reciprocals = roots.map((root) => 1 / root);
    await dense.project(others, axes, reciprocals, whitened);
    await dense.project(own, axes, roots);
    await solveRows(own);
    await dense.restore(own, axes, reciprocals);
    return losses.reduce((a, b) => a + b, 0) + LAMBDA * axes.values.reduce((a, b) => a + b, 0);
  };

  return {
    floats: both,
    begin(warm) {
      const random = seededRandom(seed, "factors");
      for (let item = 0; item < items; item++) {
        const row = y.subarray(item * width, item * width + dimensions);
        if (!warm || row.every((value) => value === 0))
          row.set(row.map(() => (random() - 0.5) / Math.sqrt(dimensions)));
        if (startOf(item) < startOf(item + 1)) continue;
        for (const side of [x, y]) side.fill(0, item * width, (item + 1) * width);
      }
      return { steps: 0, of: ALS_STEPS, figures: [] };
    },
    /** The figures are the loss after each step. */
    async step({ steps, of, figures }) {
      const endsIteration = steps % 2 === 1;
      const loss = await (endsIteration ? solveSide(y, x) : solveSide(x, y));
      const settled = endsIteration && loss >= (1 - LEAST_IMPROVEMENT) * (figures.at(-2) ?? Number.POSITIVE_INFINITY);
      return { steps: steps + 1, of: settled ? steps + 1 : of, figures: [...figures, loss] };
    },
    vectors() {
      const sums = new Float32Array(items * dimensions);
      for (let at = 0; at < sums.length; at++) {
        const from = Math.floor(at / dimensions) * width + (at % dimensions);
        sums[at] = (x[from] as number) + (y[from] as number);
      }
      return { count: items, dimensions, values: sums };
    },
    close: () => team.close(),
  };
}
