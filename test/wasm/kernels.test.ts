import { describe, expect, it } from "vitest";
import { at, defineKernels, each, get, MOST_BYTES, set, total, Workspace } from "../../shared/wasm/index.js";

const kernels = defineKernels<{
  sum(values: number, length: number): number;
  count(from: number, to: number, thread: number, counts: number): void;
}>(
  () => `
  (func (export "sum") (param $values i32) (param $length i32) (result f32) (local $i i32) (local $sum v128)
    ${each("$i", 0, "$length", 4, set("$sum", `(f32x4.add ${get("$sum")} (v128.load ${at("$values", "$i")}))`))}
    ${total("$sum")})
  (func (export "count") (param $from i32) (param $to i32) (param $thread i32) (param $counts i32) (local $i i32)
    ${each("$i", "$from", "$to", 1, `(drop (i32.atomic.rmw.add ${at("$counts", "$i")} ${get(1)}))`)})`,
);

describe("kernels", () => {
  it("work on a workspace's arrays", async () => {
    const workspace = new Workspace(100);
    const before = workspace.floats(3).fill(1000);
    const values = workspace.floats(8);
    values.set([1, 2, 3, 4, 5, 6, 7, 8]);
    const { sum } = await kernels.open(workspace);
    expect([sum(values.byteOffset, 8), sum(values.byteOffset, 0), sum(before.byteOffset, 4)]).toEqual([36, 0, 3000]);
  });

  it("reach addresses above 2 GiB", async () => {
    const workspace = new Workspace(2 ** 31 + 100);
    workspace.floats(2 ** 29);
    const { sum } = await kernels.open(workspace);
    expect(sum(workspace.floats(4).fill(2).byteOffset, 4)).toBe(8);
  });

  it("refuse more memory than there is", () => {
    expect(() => new Workspace(100).floats(100_000)).toThrow(RangeError);
    expect(() => new Workspace(MOST_BYTES + 1)).toThrow("cannot address");
  });
});

describe("a team", () => {
  it.each([1, 3])("of %i covers a range once each time", async (threads) => {
    const workspace = new Workspace(400_000, threads > 1);
    const counts = workspace.integers(100_000);
    const team = await kernels.team(workspace, threads);
    for (const count of [99_999, 0, 99_999]) await team.spread("count", count, 7, [counts]);
    await team.close();
    expect(new Set(counts.subarray(0, -1))).toEqual(new Set([2]));
    expect(counts.at(-1)).toBe(0);
  });

  it("passes on a kernel's failure, and can work again", async () => {
    const workspace = new Workspace(400, true);
    const counts = workspace.integers(100);
    const team = await kernels.team(workspace, 2);
    await expect(team.spread("count", 100, 1, [2 ** 30])).rejects.toThrow("out of bounds");
    await team.spread("count", 100, 1, [counts]);
    await team.close();
    expect(new Set(counts)).toEqual(new Set([1]));
  });
});
