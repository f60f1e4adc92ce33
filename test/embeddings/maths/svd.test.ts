import { describe, expect, it } from "vitest";
import { symmetricEigen } from "../../../functions/embeddings/maths/eigen.js";
import { clusteredGroups, dot, groupsMatrix, largestGap, products, range, rowsOf, train } from "./support.js";

/** AᵀA, where A has each item's column divided by the root of its frequency. */
function normalisedCounts(groups: number[][], items: number) {
  const columns = range(items).map((item) => groups.map((group) => Number(group.includes(item))));
  return products(columns.map((column) => column.map((value) => value / Math.sqrt(dot(column, column) || 1))));
}

/** V Σ Vᵀ over the largest singular values, by a dense decomposition. */
function expectedProducts(groups: number[][], items: number, dimensions: number) {
  const { values, vectors } = symmetricEigen(Float64Array.from(normalisedCounts(groups, items).flat()), items);
  const coordinate = (item: number, axis: number) =>
    (vectors[axis]?.[item] ?? 0) * Math.max(0, values[axis] ?? 0) ** 0.25;
  return products(range(items).map((item) => range(dimensions).map((axis) => coordinate(item, axis))));
}

describe("the eigenvalues of a symmetric matrix", () => {
  it("are the known ones for a chain, with their vectors", () => {
    const chain = range(9).map((i) => range(9).map((j) => [2, -1][Math.abs(i - j)] ?? 0));
    const { values, vectors } = symmetricEigen(Float64Array.from(chain.flat()), 9);
    values.forEach((value, axis) => {
      const vector = [...(vectors[axis] ?? [])];
      expect(value).toBeCloseTo(2 + 2 * Math.cos(((axis + 1) * Math.PI) / 10), 10);
      expect(dot(vector, vector)).toBeCloseTo(1, 10);
      expect(largestGap([chain.map((row) => dot(row, vector))], [vector.map((one) => one * value)])).toBeLessThan(1e-9);
    });
  });
});

describe("svd", () => {
  const clustered = clusteredGroups(600, 120, 6, 10);
  const twoKinds = range(20).map((group) => range(45).map((item) => item + 45 * (group % 2)));

  it.each([
    ["clusters", clustered, 120, 6],
    ["fewer items than dimensions", clusteredGroups(40, 12, 3, 3), 12, 50],
    ["fewer groups than dimensions", clusteredGroups(9, 90, 3, 30), 90, 20],
    ["a matrix of rank two", twoKinds, 90, 5],
    ["all ones", range(30).map(() => range(70)), 70, 50],
    ["no groups", [], 20, 2],
  ])("agrees with a dense decomposition on %s", async (_, groups, items, dimensions) => {
    const { vectors } = await train(groupsMatrix(groups, items), { method: "svd", dimensions });
    expect(largestGap(products(rowsOf(vectors)), expectedProducts(groups, items, dimensions))).toBeLessThan(1e-3);
  });

  it("finds, from a warm start, a cluster that the earlier matrix lacked, in fewer steps", async () => {
    const options = { method: "svd", dimensions: 6 } as const;
    const earlier = clustered.map((group) => group.filter((item) => item % 6 !== 0));
    const cold = await train(groupsMatrix(earlier, 120), options);
    const warm = await train(groupsMatrix(clustered, 120), { ...options, warmStart: cold.saved });
    expect(warm.steps).toBeLessThan(cold.steps);
    expect(largestGap(products(rowsOf(warm.vectors)), expectedProducts(clustered, 120, 6))).toBeLessThan(5e-3);
  });
});

describe("balanced-svd", () => {
  it("gives unit vectors whose last coordinate follows the root of the frequency", async () => {
    const groups = [
      [0, 1],
      [0, 2],
      [0, 2],
      [0, 3],
    ];
    const rows = rowsOf((await train(groupsMatrix(groups, 4), { method: "balanced-svd", dimensions: 8 })).vectors);
    expect(rows.map((row) => dot(row, row))).toEqual(range(4).map(() => expect.closeTo(1, 5)));
    expect(rows.map((row) => row[7])).toEqual([0.7, 0.35, 0.495, 0.35].map((value) => expect.closeTo(value, 3)));
  });

  it("gives zero vectors, and no false likeness, to items that no axis reaches", async () => {
    const pairs = range(10).map((pair) => [2 * pair, 2 * pair + 1]);
    const rows = rowsOf((await train(groupsMatrix(pairs, 20), { method: "balanced-svd", dimensions: 8 })).vectors);
    const unreached = rows.filter((row) => row.slice(0, -1).every((value) => value === 0));
    expect(new Set(unreached.map((row) => row[7]))).toEqual(new Set([0]));
  });

  it("holds a pair from a short group closer than a pair from a long one", async () => {
    const groups = [
      [0, 1],
      [0, ...range(15).map((item) => item + 2)],
      [1, 17],
      [2, 18],
    ];
    const closeness = async (method: "svd" | "balanced-svd") => {
      const all = products(rowsOf((await train(groupsMatrix(groups, 19), { method, dimensions: 5 })).vectors));
      return (all[0]?.[1] as number) / Math.sqrt((all[0]?.[0] as number) * (all[1]?.[1] as number));
    };
    expect(await closeness("balanced-svd")).toBeGreaterThan(await closeness("svd"));
  });
});
