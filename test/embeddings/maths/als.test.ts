import { describe, expect, it } from "vitest";
import { openAls } from "../../../functions/embeddings/maths/als.js";
import { seededRandom } from "../../../functions/embeddings/maths/random.js";
import { dot, largestGap, range, rowsOf, scoresMatrix, type Table, train } from "./support.js";

/** Gauss-Jordan elimination of a positive definite system, whose last column is its right side. */
function solve(system: Table): number[] {
  const rows = [...system];
  for (const pivot of range(rows.length)) {
    const own = rows[pivot] as number[];
    const unit = own.map((value) => value / (own[pivot] as number));
    rows.forEach((row, at) => {
      rows[at] = at === pivot ? unit : row.map((value, j) => value - (row[pivot] as number) * (unit[j] as number));
    });
  }
  return rows.map((row) => row.at(-1) as number);
}

/** (Yᵀ W Y + I) x = Yᵀ W p for each row, over every pair. */
function denseSide(scores: Table, others: Table): Table {
  const axes = range(others[0]?.length ?? 0).map((axis) => others.map((row) => row[axis] as number));
  return scores.map((row) =>
    solve(
      axes.map((axis, i) => {
        const weighted = axis.map((value, j) => value * (1 + Math.abs(row[j] as number)));
        const wanted = row.map((score) => Number(score > 0));
        return [...axes.map((other, j) => dot(weighted, other) + Number(i === j)), dot(weighted, wanted)];
      }),
    ),
  );
}

function denseLoss(scores: Table, x: Table, y: Table): number {
  const terms = scores.flatMap((row, i) =>
    row.map((score, j) => (1 + Math.abs(score)) * (Number(score > 0) - dot(x[i] ?? [], y[j] ?? [])) ** 2),
  );
  return terms.reduce((a, b) => a + b) + dot(x.flat(), x.flat()) + dot(y.flat(), y.flat());
}

/** Symmetric, with half of the pairs absent and a quarter of the others negative. */
function randomScores(items: number): Table {
  const random = seededRandom(3, "scores");
  const drawn = range(items).map(() => range(items).map(() => (random() < 0.5 ? 0 : 20 * random() - 5)));
  return drawn.map((row, i) => row.map((score, j) => (i <= j ? score : (drawn[j]?.[i] as number))));
}

describe("pmi-als", () => {
  it.each([
    [25, 6],
    [25, 2],
    [5, 50],
  ])("agrees with dense solves, and in its loss, for %i items in %i dimensions", async (items, dimensions) => {
    const scores = randomScores(items);
    const fit = await openAls(scoresMatrix(scores), { dimensions, seed: 1, threads: 1 });
    let state = fit.begin(false);
    const width = fit.floats.length / (2 * items);
    const start = rowsOf({ count: 2 * items, dimensions: width, values: fit.floats });
    let y = start.slice(items).map((row) => row.slice(0, dimensions));
    for (const _ of range(3)) {
      state = await fit.step(await fit.step(state));
      const x = denseSide(scores, y);
      y = denseSide(scores, x);
      const sums = x.map((row, item) => row.map((value, axis) => value + (y[item]?.[axis] as number)));
      expect(largestGap(rowsOf(fit.vectors(state)), sums)).toBeLessThan(1e-3);
      expect(state.figures.at(-1)).toBeCloseTo(denseLoss(scores, x, y), 1);
    }
  });

  it("stops at the first iteration that gains under 1%", async () => {
    const fit = await openAls(scoresMatrix(randomScores(25)), { dimensions: 6, seed: 1, threads: 1 });
    let state = fit.begin(false);
    while (state.steps < state.of) state = await fit.step(state);
    const losses = state.figures.filter((_, step) => step % 2 === 1);
    const gains = losses.slice(1).map((loss, at) => 1 - loss / (losses[at] as number));
    expect(gains.findIndex((gain) => gain < 0.01)).toBe(gains.length - 1);
    expect(state.steps).toBeLessThan(40);
  });

  it.each([1, 1e6])("gives every item the same finite vector when every score is %d", async (score) => {
    const ones = range(30).map(() => range(30).map(() => score));
    const rows = rowsOf((await train(scoresMatrix(ones), { method: "pmi-als", dimensions: 50 })).vectors);
    const first = rows[0] as number[];
    expect(rows.flat().every(Number.isFinite)).toBe(true);
    expect(dot(first, first)).toBeGreaterThan(1);
    expect(largestGap(rows, Array(30).fill(first))).toBeLessThan(1e-3);
  });

  it("solves every row when the scores take several blocks and threads", async () => {
    // 2,100 squared is just over one block.
    const items = 2100;
    const indexes = new Uint32Array(items ** 2).map((_, at) => at % items);
    const values = new Float32Array(items ** 2).map((_, at) => (at % 2 === Math.floor(at / items) % 2 ? 2 : -1));
    const starts = new Uint32Array(items + 1).map((_, row) => row * items);
    const fit = await openAls(
      { rows: items, columns: items, starts, indexes, values },
      { dimensions: 4, seed: 0, threads: 3 },
    );
    const rows = rowsOf(fit.vectors(await fit.step(await fit.step(fit.begin(false)))));
    await fit.close();
    // Even items have the same scores as each other, and so have odd ones.
    expect(
      largestGap(
        rows.slice(2),
        rows.map((_, item) => rows[item % 2] as number[]),
      ),
    ).toBeLessThan(0.002);
    expect(largestGap(rows.slice(0, 1), rows.slice(1))).toBeGreaterThan(0.1);
  });
});
