import "./in-process.js";
import { afterEach, describe, expect, it, vi } from "vitest";
import { refuseTooLarge } from "../../functions/embeddings/limits.js";
import * as maths from "../../functions/embeddings/maths/index.js";
import { openVersion } from "../../functions/embeddings/serving/version.js";
import { currentVersion } from "../../shared/registry/index.js";
import { promote } from "../../shared/registry/promote.js";
import type { StackSettings } from "../../shared/settings/stack.js";
import { csvOf, playlists, stylesOf } from "./support.js";
import { installation, OUT } from "./worlds.js";

vi.mock("../../functions/embeddings/maths/index.js", { spy: true });
afterEach(() => void vi.mocked(maths.openTraining).mockReset());

const { openTraining } = await import("../../functions/embeddings/maths/training.js");
const FILES = { "good.csv": csvOf(playlists()), "noise.csv": csvOf(playlists({ noise: true })) };

/** Puts something between the step and the real training. */
function meddle(change: (training: maths.Training) => Partial<maths.Training>) {
  vi.mocked(maths.openTraining).mockImplementation(async (...args) => {
    const training = await openTraining(...args);
    return Object.assign(Object.create(training), change(training));
  });
}

describe("a run", () => {
  it("publishes vectors fitted on all rows, and never replaces them with worse ones", async () => {
    const titles = 'id,title\n0-0,"<b>Zero</b>"\n';
    const { world, run, text } = await installation({ ...FILES, "titles.csv": titles });

    const good = await run("good.csv", { itemNames: "/source/titles.csv", numLeaves: 500 });

    expect(good).toMatchObject({ status: "succeeded", metrics: { heldOut: 150, hitRate: 1 }, counts: { items: 30 } });
    expect(good.warnings).toEqual([
      expect.stringContaining("no title for 29"),
      expect.stringContaining("--num-leaves"),
    ]);
    const entries = vi.mocked(maths.openTraining).mock.calls.map(([matrix]) => matrix.indexes.length);
    expect(entries).toEqual([good.counts.used - 150, good.counts.used]);
    expect(await text(good.outputs.report)).toMatch(/Gates.*Against popularity.*&lt;b&gt;Zero/s);

    const worse = await run("noise.csv");

    expect(worse).toMatchObject({ status: "refused", outputs: { version: "v2" } });
    expect(worse.metrics.gates.filter(({ passed }) => !passed)).toMatchObject([{ name: "lift" }]);
    expect(worse.warnings.at(-1)).toContain(`trainyard models promote ${OUT} v2 --force`);
    expect((await currentVersion(world.objects, OUT))?.version).toBe("v1");

    await promote(world.objects, OUT, "v2", true);
    expect((await run("noise.csv")).warnings.at(-1)).toBe("v2 has since been made current, and stays so.");
    expect(world.problems).toEqual([]);
  });

  it.each(["balanced-svd", "svd", "pmi-als"])(
    "by %s finds no held-out item that only its own row tells of",
    async (method) => {
      // Each pair of items meets in one group at most, so a hit is chance (10 in 118) unless training saw the row.
      const rows = Array.from({ length: 240 }, (_, group) =>
        [group, group + (group < 120 ? 17 : 43)].map((item) => ({ grp: `g${group}`, item: `i${item % 120}` })),
      ).flat();
      const { world, run } = await installation({ "pairs.csv": csvOf(rows) });

      const { metrics, outputs } = await run("pairs.csv", { method, dimensions: 60, evaluationGroups: 40 });

      expect(metrics.hitRate).toBeLessThan(0.3);
      const { matches } = (await openVersion(world.objects, outputs.model)).match(["i0"], 10);
      expect(matches.filter(({ id }) => ["i17", "i43", "i77", "i103"].includes(id)).length).toBeGreaterThan(2);
    },
  );

  it("stores vectors with an anomaly as a refused version, with no index", async () => {
    const { world, run } = await installation(FILES);
    meddle((real) => ({ vectors: () => ({ ...real.vectors(), values: real.vectors().values.with(5, Number.NaN) }) }));

    const { status, metrics, outputs } = await run("good.csv");

    expect(status).toBe("refused");
    expect(metrics.gates).toEqual([
      { name: "schema", passed: false, detail: expect.stringContaining("1 vector holds") },
    ]);
    expect(await currentVersion(world.objects, OUT)).toBeUndefined();
    await expect(openVersion(world.objects, outputs.model)).rejects.toMatchObject({ code: "no-index" });
  });

  it.each(["svd", "pmi-als"])("by %s that outlasts many calls ends as one that takes a single call", async (method) => {
    const quick = await installation(FILES);
    const { outputs } = await quick.run("good.csv", { method });
    const steps = { taken: 0, opened: 0 };
    const slow = await installation(FILES);
    meddle((real) => {
      steps.opened++;
      return {
        async step() {
          // Ten minutes a step, without the workflow's own time-out passing.
          slow.world.timeline.nowMs += 600_000;
          steps.taken++;
          await real.step();
        },
      };
    });

    await slow.run("good.csv", { method });

    expect(await slow.text(outputs.embeddings)).toBe(await quick.text(outputs.embeddings));
    expect(steps.opened).toBeGreaterThan(3);
    expect(steps.taken).toBeLessThanOrEqual(2 * steps.opened);
    const { matches } = (await openVersion(slow.world.objects, outputs.model)).match(["1-0"], 9);
    expect(stylesOf(matches)).toEqual(["1"]);
  });
});

it("sends to bqml what one function cannot train, while a machine may still try", () => {
  const size = { method: "svd", rows: 8e6, columns: 1e6, dimensions: 50 } as const;
  const cloud = { stack: {} as StackSettings };
  expect(() => refuseTooLarge({ ...size, entries: 200e6 }, cloud)).not.toThrow();
  expect(() => refuseTooLarge({ ...size, entries: 201e6 }, {})).not.toThrow();
  expect(() => refuseTooLarge({ ...size, entries: 201e6 }, cloud)).toThrow(
    expect.objectContaining({ code: "too-large-to-train", fix: expect.stringContaining("--method bqml") }),
  );
});
