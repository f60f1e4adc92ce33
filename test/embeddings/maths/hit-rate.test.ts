import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { hitRate, rowOf, withoutHeldOut } from "../../../functions/embeddings/maths/index.js";
import { seededRandom } from "../../../functions/embeddings/maths/random.js";
import { groupBy } from "../../../shared/collections/index.js";
import { dataPath, describeWithData } from "../../support/data.js";
import { groupsMatrix, range, train, vectorsOf } from "./support.js";

describe("the hit rate", () => {
  /** Item n lies n steps round a circle from item 0, and the last has a zero vector. */
  const fan = vectorsOf([...range(30).map((item) => [Math.cos(item / 20), Math.sin(item / 20)]), [0, 0]]);
  const frequencies = Uint32Array.from(range(31));
  const rate = (groups: number[][], heldOut: number[]) =>
    hitRate(fan, groupsMatrix(groups, 31), Int32Array.from(heldOut), frequencies);

  it.each([
    ["the tenth nearest", [0], 10, 1, 0],
    ["the eleventh nearest", [0], 11, 0, 0],
    ["the tenth nearest that the group lacks", [0, 1], 11, 1, 0],
    ["the tenth most frequent", [0], 21, 0, 1],
    ["the eleventh most frequent", [0], 20, 0, 0],
    ["the tenth most frequent that the group lacks", [30], 20, 0, 1],
    ["an item with a zero vector", [29], 30, 0, 1],
  ])("judges %s", async (_, own, wanted, hit, popular) => {
    expect(await rate([own], [wanted])).toMatchObject({ sample: 1, hitRate: hit, popularity: popular });
  });

  it("does not count ties as hits", async () => {
    const alike = vectorsOf(range(41).map(() => [1, 2]));
    const heldOut = Int32Array.from(range(40));
    expect((await hitRate(alike, groupsMatrix(Array(40).fill([40]), 41), heldOut)).hitRate).toBe(0.25);
  });

  it("gives the lift and its uncertainty from paired trials", async () => {
    const result = await rate(
      Array(100).fill([0]),
      range(100).map((trial) => (trial < 40 ? 1 : trial < 60 ? 25 : 15)),
    );
    expect(result).toEqual({
      sample: 100,
      hitRate: 0.4,
      popularity: 0.2,
      lift: expect.closeTo(1.976, 3),
      liftInterval: [expect.closeTo(1.161, 2), expect.closeTo(3.361, 2)],
    });
  });

  it("tries only groups with a held-out item and another", async () => {
    expect((await rate([[0], [], [0]], [-1, 1, 1])).sample).toBe(1);
    expect(await rate([[0]], [-1])).toMatchObject({ sample: 0, hitRate: 0, lift: 0 });
  });

  it("is trained without the held-out items", () => {
    const less = withoutHeldOut(groupsMatrix([[0, 1, 2], [1, 2], [0]], 3), Int32Array.of(1, -1, 0));
    expect(range(3).map((group) => [...rowOf(less, group)])).toEqual([[0, 2], [1, 2], []]);
  });
});

describeWithData("on MovieLens", () => {
  it("balanced-svd beats svd, and both beat popularity", async () => {
    const lines = readFileSync(dataPath("interactions/ml-latest-small/ratings.csv"), "utf8").trim().split("\n");
    const ratings = lines.slice(1).map((line) => line.split(","));
    const films = [...groupBy(ratings, (rating) => rating[1]).values()].filter(({ length }) => length >= 15);
    const rows = films.flatMap((own, item) => own.map(([user]) => ({ user, item })));
    const groups = [...groupBy(rows, ({ user }) => user).values()].map((own) => own.map(({ item }) => item));
    const totals = { "balanced-svd": 0, svd: 0, popularity: 0 };
    for (const seed of range(3)) {
      const random = seededRandom(seed, "held out");
      const heldOut = Int32Array.from(groups, (items) => items[Math.floor(random() * items.length)] as number);
      const matrix = withoutHeldOut(groupsMatrix(groups, films.length), heldOut);
      for (const method of ["balanced-svd", "svd"] as const) {
        const { vectors } = await train(matrix, { method, dimensions: 50, seed });
        const result = await hitRate(vectors, matrix, heldOut);
        totals[method] += result.hitRate / 3;
        totals.popularity += result.popularity / 6;
      }
    }
    expect(totals["balanced-svd"]).toBeGreaterThan(totals.svd);
    expect(totals.svd).toBeGreaterThan(0.18);
    expect(totals.popularity).toBeCloseTo(0.1, 1);
  });
});
