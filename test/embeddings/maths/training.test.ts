import { describe, expect, it } from "vitest";
import { type Method, openTraining, sparseRows, trainingCost } from "../../../functions/embeddings/maths/index.js";
import { clusteredGroups, groupsMatrix, largestGap, products, range, rowsOf, scoresMatrix, train } from "./support.js";

/** The last of the 61 items is in no group. */
const groups = clusteredGroups(300, 60, 4, 6);
const together = (i: number, j: number) => groups.filter((group) => group.includes(i) && group.includes(j)).length;
const scores = range(61).map((i) => range(61).map((j) => together(i, j) && together(i, j) - 2.5));
const matrixFor = (method: Method) => (method === "pmi-als" ? scoresMatrix(scores) : groupsMatrix(groups, 61));

describe.each<Method>(["balanced-svd", "svd", "pmi-als"])("training by %s", (method) => {
  const matrix = matrixFor(method);
  const options = { method, dimensions: 4, seed: 0 };

  it("puts an item nearest to its own cluster, and gives zeros to an item in no group", async () => {
    const rows = rowsOf((await train(matrix, options)).vectors);
    const nearest = products(rows.slice(0, 60)).map((row, item) => {
      const others = row.with(item, Number.NEGATIVE_INFINITY);
      return others.indexOf(Math.max(...others)) % 4;
    });
    expect(nearest).toEqual(range(60).map((item) => item % 4));
    expect(rows[60]?.map(Math.abs)).toEqual([0, 0, 0, 0]);
  });

  it("gives the same bytes when it is saved and resumed after every step", async () => {
    let training = await openTraining(matrix, options);
    while (!training.done) {
      await training.step();
      training = await openTraining(matrix, { ...options, resume: training.save() });
    }
    expect(training.vectors()).toEqual((await train(matrix, options)).vectors);
  });

  it("follows the seed", async () => {
    expect((await train(matrix, { ...options, seed: 1 })).vectors).not.toEqual((await train(matrix, options)).vectors);
  });

  it("refuses a checkpoint that is cut short or of another size", async () => {
    const { saved } = await train(matrix, options);
    const refusal = { code: "damaged-checkpoint" };
    await expect(openTraining(matrix, { ...options, resume: saved.subarray(0, -1) })).rejects.toMatchObject(refusal);
    await expect(openTraining(matrix, { ...options, resume: new Uint8Array() })).rejects.toMatchObject(refusal);
    await expect(openTraining(matrix, { ...options, dimensions: 3, warmStart: saved })).rejects.toMatchObject(refusal);
  });
});

describe("training", () => {
  it("gives the same SVD on one thread and on three, to rounding", async () => {
    const matrix = groupsMatrix(clusteredGroups(25_000, 3000, 5, 26), 3000);
    const on = async (threads: number) =>
      products(rowsOf((await train(matrix, { method: "balanced-svd", dimensions: 5, threads })).vectors).slice(0, 50));
    expect(largestGap(await on(3), await on(1))).toBeLessThan(1e-4);
  });

  it("refuses what cannot be addressed, and says what to change", async () => {
    const huge = { ...groupsMatrix([], 0), columns: 10_000_000 };
    await expect(openTraining(huge, { method: "svd", dimensions: 50, seed: 0 })).rejects.toMatchObject({
      code: "too-large-to-train",
      fix: expect.stringContaining("--min-item-frequency"),
    });
  });

  it("is expected to need under 400 MB at the original's size", () => {
    const cost = trainingCost({ method: "svd", rows: 500_000, columns: 100_000, entries: 12e6, dimensions: 50 });
    expect(cost.bytes).toBeGreaterThan(2 * 4 * 12e6);
    expect(cost.bytes).toBeLessThan(400e6);
  });
});

describe("a sparse matrix", () => {
  const entries = { rows: 3, columns: 3, row: Uint32Array.of(2, 0, 2), column: Uint32Array.of(2, 1, 0) };

  it("is in order whatever the order of its entries", () => {
    const { starts, indexes, values = [] } = sparseRows({ ...entries, values: Float32Array.of(7, 8, 9) });
    expect([[...starts], [...indexes], [...values]]).toEqual([
      [0, 1, 1, 3],
      [1, 0, 2],
      [8, 9, 7],
    ]);
  });

  it("refuses an entry that lies outside it", () => {
    expect(() => sparseRows({ ...entries, rows: 2 })).toThrow("outside");
  });
});
