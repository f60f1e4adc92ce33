import { describe, expect, it } from "vitest";
import { statisticsOf } from "../../functions/embeddings/export/statistics.js";
import { examine } from "../../functions/embeddings/load-check/examine.js";
import { type Evidence, judge, waysForward } from "../../functions/embeddings/quality/gates.js";
import type { EmbeddingsRequest } from "../../functions/embeddings/request.js";
import { buildIndex } from "../../functions/embeddings/search/index.js";
import { MemoryObjects } from "../simulation/memory-objects.js";
import { requestWith } from "./support.js";

const IDS = ["a", "b", "c"];
const VECTORS = { count: 3, dimensions: 2, values: Float32Array.of(1, 0, 1, 1, 0, 1) };
const statistics = { ...statisticsOf(IDS, VECTORS), items: 1000, vectors: 1000 };
const metrics = { index: "usearch" as const, recall: 0.96, latency: 0.001, queries: 200 };
const check = { answered: 50, metrics, warnings: [] };

const lifted = (lift: number, heldOut = 1000, margin = 0.1) => ({
  ...{ heldOut, hitRate: lift / 10, popularityHitRate: 0.1, lift },
  liftInterval: [lift - margin, lift + margin] as [number, number],
});
const version = (items: number, heldOut = lifted(2)) => ({
  version: "v1",
  pipeline: "embeddings",
  metrics: { items, dimensions: 2, ...heldOut },
});

function verdict(
  changes: Partial<Evidence>,
  current?: Parameters<typeof judge>[1],
  options?: Partial<EmbeddingsRequest>,
) {
  const evidence = { statistics, check, heldOut: lifted(2), ...changes };
  const { gates, warnings } = judge(evidence, current, requestWith({ dimensions: 2, ...options }));
  return { failed: gates.filter(({ passed }) => !passed).map(({ name }) => name), warnings: warnings.join(" ") };
}

describe("the gates", () => {
  it("pass a sound version without a word", () => {
    expect(verdict({}, version(900))).toEqual({ failed: [], warnings: "" });
  });

  it.each([{ dimensions: 50 }, { vectors: 999 }, { notFinite: 1 }, { repeatedIds: 1 }, { zeroVectors: 11 }])(
    "refuse vectors with %o",
    (anomaly) => expect(verdict({ statistics: { ...statistics, ...anomaly } }).failed).toEqual(["schema"]),
  );

  it("warn of a few zero vectors", () => {
    expect(verdict({ statistics: { ...statistics, zeroVectors: 10 } })).toEqual({
      failed: [],
      warnings: "10 items have a vector of zeros, and no matches.",
    });
  });

  it("refuse a catalog that has shrunk or grown too much, unless allowed", () => {
    expect([499, 500, 2000, 2001].map((items) => verdict({}, version(items)).failed)).toEqual([
      ["drift"],
      [],
      [],
      ["drift"],
    ]);
    expect(verdict({}, version(9000), { maxItemDrift: 0.9 }).failed).toEqual([]);
  });

  it("refuse an index that is inexact, slow or unreadable", () => {
    expect(verdict({}, undefined, { evalMinRecall: 0.97, evalMaxLatency: 0.0009 }).failed).toEqual([
      "recall",
      "latency",
    ]);
    expect(verdict({ check: { failure: "it is damaged" } }).failed).toEqual(["load"]);
  });

  it("only warn of a hit rate below popularity, unless --min-lift is set", () => {
    expect(verdict({ heldOut: lifted(0.9) })).toEqual({
      failed: [],
      warnings: expect.stringContaining("most popular"),
    });
    expect(verdict({ heldOut: lifted(0.9) }, undefined, { minLift: 1 }).failed).toEqual(["min-lift"]);
  });

  it("refuse a lift markedly below the current version's", () => {
    expect([1.59, 1.61].map((lift) => verdict({ heldOut: lifted(lift) }, version(1000)).failed)).toEqual([
      ["lift"],
      [],
    ]);
    expect(verdict({ heldOut: lifted(1.2) }, version(1000), { maxLiftDrop: 0.5 }).failed).toEqual([]);
  });

  it.each([
    ["few items held out now", lifted(1.2, 99), lifted(2)],
    ["few held out then", lifted(1.2), lifted(2, 99)],
    ["an interval that reaches the current lift", lifted(1.2, 200, 0.9), lifted(2, 200)],
    ["a current lift that may itself have been luck", lifted(1.55, 600, 0.4), lifted(2, 600, 0.5)],
  ])("warn, and do not refuse, with %s", (_title, heldOut, before) => {
    expect(verdict({ heldOut }, version(1000, before))).toEqual({
      failed: [],
      warnings: expect.stringContaining("too small to be sure"),
    });
  });

  it("refuse a collapse of the hit rate, though popularity has too few hits to make the lift sure", () => {
    const flat = (hits: number) => ({
      ...lifted(2 * hits + 1, 5000, 30 * hits),
      ...{ hitRate: hits / 5000, popularityHitRate: 0 },
    });
    expect([200, 780].map((hits) => verdict({ heldOut: flat(hits) }, version(1000, flat(1000))).failed)).toEqual([
      ["lift"],
      [],
    ]);
  });

  it("name a way forward for each refusal, and offer to promote only what can be served", () => {
    const ways = (changes: Partial<Evidence>, options?: Partial<EmbeddingsRequest>) => {
      const { gates } = judge({ statistics, check, ...changes }, undefined, requestWith({ dimensions: 2, ...options }));
      return waysForward({ version: "v2", gates }, "my songs").join(" ");
    };
    expect(ways({})).toBe("");
    expect(ways({}, { evalMaxLatency: 0 })).toMatch(/time them again.*models promote 'my songs' v2 --force$/);
    for (const broken of [
      { check: { failure: "" } },
      { check: undefined, statistics: { ...statistics, notFinite: 1 } },
    ]) {
      expect(ways(broken)).toBe("v2 cannot be served. To build it again, add --force, or try another --method.");
    }
  });

  it("say so when nothing was held out to compare", () => {
    const unmeasured = { ...version(1000), metrics: { items: 1000, dimensions: 2 } };
    expect(verdict({}, unmeasured).warnings).toContain("v1 held no item out");
    expect(verdict({ heldOut: undefined }, version(1000)).warnings).toContain("as good as v1");
  });
});

describe("the load check", () => {
  it("passes sound files, and fails those with other vectors, other items or damage", async () => {
    const objects = new MemoryObjects(() => 0);
    await buildIndex(objects, "/index", IDS, VECTORS, { minRecall: 0.8, seed: 0 });
    const sound = { folder: "/index", items: 3, seed: 0, probes: [{ id: "b", vector: [1, 1] }] };
    const failure = (pattern: RegExp) => ({ failure: expect.stringMatching(pattern) });

    expect(await examine(objects, sound)).toMatchObject({ answered: 1, metrics: { index: "exact", recall: 1 } });
    expect(await examine(objects, { ...sound, probes: [{ id: "b", vector: [0, 1] }] })).toEqual(failure(/"b" is not/));
    expect(await examine(objects, { ...sound, items: 4 })).toEqual(failure(/3 of 4 items/));
    await objects.write("/index/vectors.f32", Buffer.alloc(24));
    expect(await examine(objects, sound)).toEqual(failure(/vectors\.f32/));
  });
});
