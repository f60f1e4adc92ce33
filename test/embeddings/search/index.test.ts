import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { Cosines } from "../../../functions/embeddings/maths/cosines.js";
import { seededRandom } from "../../../functions/embeddings/maths/random.js";
import { buildIndex, type IndexOptions, openIndex } from "../../../functions/embeddings/search/index.js";
import { examiner } from "../../../functions/embeddings/search/quality.js";
import { FolderObjects } from "../../../local/adapters/folders/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { tempFolder } from "../../support/folders.js";
import { dot, range, type Table, vectorsOf } from "../maths/support.js";

const objects = new FolderObjects();

async function stored(rows: Table, options: Partial<IndexOptions> = {}, ids = rows.map((_, item) => `${item}`)) {
  const folder = tempFolder();
  const built = await buildIndex(objects, folder, ids, vectorsOf(rows), {
    minRecall: 0.8,
    seed: 0,
    threads: 1,
    ...options,
  });
  return { folder, built, matcher: await openIndex(objects, folder) };
}

function randomRows(count: number, dimensions: number): Table {
  const random = seededRandom(0, "rows");
  return range(count).map(() => range(dimensions).map(() => random() - 0.5));
}

const idsOf = ({ matches }: { matches: Array<{ id: string }> }) => matches.map(({ id }) => id);

describe("a small catalog", () => {
  const compass = () =>
    stored(
      [
        [2, 0],
        [3, 4],
        [0, 1],
        [-2, 0],
        [0, 0],
      ],
      {},
      ["007", "north east", 'a\n"b"', "__proto__", "zero"],
    );

  it("is matched by cosine, without the query's items or zero vectors, however many are asked for", async () => {
    const { built, matcher } = await compass();
    expect(built).toEqual({ kind: "exact", files: ["index.json", "ids.json", "vectors.f32"], warnings: [] });
    expect(matcher.match(["007", "7", "7"], 100)).toEqual({
      matches: [
        { id: "north east", score: expect.closeTo(0.6, 6) },
        { id: 'a\n"b"', score: 0 },
        { id: "__proto__", score: -1 },
      ],
      unknown: ["7"],
    });
    expect(matcher.measure(0)).toMatchObject({ recall: 1, queries: 4 });
  });

  it("looks up the mean of the known ids' vectors as trained", async () => {
    const { matcher } = await compass();
    expect(matcher.lookup(["007", "x", "north east"])).toEqual({ vector: Float32Array.of(2.5, 2), unknown: ["x"] });
    expect(matcher.lookup(["x"]).vector).toEqual(Float32Array.of(0, 0));
  });

  it.each([[[]], [["x"]], [["zero"]], [["007", "__proto__"]]])("has no match for %j", async (ids) => {
    expect((await compass()).matcher.match(ids, 10).matches).toEqual([]);
  });

  it.each([3, 50])("finds what plain arithmetic finds in %i dimensions", async (dimensions) => {
    const rows = randomRows(3000, dimensions);
    const scores = rows.map((row) => dot(row, rows[5] as number[]) / Math.sqrt(dot(row, row)));
    const best = range(3000).sort((a, b) => (scores[b] as number) - (scores[a] as number));
    expect(idsOf((await stored(rows)).matcher.match(["5"], 25))).toEqual(best.slice(1, 26).map(String));
  });

  it("puts the earlier of equal items first", async () => {
    expect(idsOf((await stored(Array(50).fill([1, 1]))).matcher.match(["1"], 3))).toEqual(["0", "2", "3"]);
  });

  it("refuses a vector that is not finite", async () => {
    await expect(stored([[1], [Number.NaN]])).rejects.toThrow("The vector of 1 is not finite");
  });
});

describe("a large catalog", () => {
  const rows = [...randomRows(1999, 48), Array(48).fill(0)];
  const large = (minRecall = 0.8) => stored(rows, { exactUpTo: 100, minRecall });
  const breadthOf = (folder: string) => JSON.parse(readFileSync(join(folder, "index.json"), "utf8")).graph.breadth;
  afterEach(() => vi.doUnmock("usearch"));

  it("tunes its graph to a recall of 0.95, and further for a higher gate", async () => {
    const [usual, strict] = [await large(), await large(0.99)];
    expect([usual.built.kind, usual.matcher.kind]).toEqual(["usearch", "usearch"]);
    expect(usual.matcher.measure(1).recall).toBeGreaterThan(0.95);
    expect(strict.matcher.measure(1).recall).toBeGreaterThan(0.99);
    expect(breadthOf(strict.folder)).toBeGreaterThan(breadthOf(usual.folder));
    expect((await large(1)).built.kind).toBe("exact");
  });

  it("answers mixed queries as exact search does, and gives all that it holds when asked for more", async () => {
    const [graph, exact] = [(await large()).matcher, (await stored(rows)).matcher];
    const pairs = range(50).map((item) => [`${item}`, `${item + 50}`]);
    expect(pairs.map((ids) => graph.match(ids, 15))).toEqual(pairs.map((ids) => exact.match(ids, 15)));
    expect(graph.match(["1"], 1e9).matches).toHaveLength(1998);
  });

  it("opens from a store that is not the disk", async () => {
    const { folder, matcher } = await large();
    const real = (uri: string) => uri.replace("gs://bucket", folder);
    const bucket = {
      stat: (uri) => objects.stat(real(uri)),
      read: (uri) => objects.read(real(uri)),
      stream: (uri) => objects.stream(real(uri)),
    } as ObjectReader;
    const copy = await openIndex(bucket, "gs://bucket");
    expect([copy.kind, copy.match(["3"], 10)]).toEqual(["usearch", matcher.match(["3"], 10)]);
  });

  it("is searched exactly without usearch, and says how to install it", async () => {
    const { folder } = await large();
    vi.doMock("usearch", () => Promise.reject(new Error("Cannot find package")));
    const fallback = { kind: "exact", warnings: [expect.stringContaining("npm install usearch")] };
    expect((await large()).built).toMatchObject(fallback);
    expect(await openIndex(objects, folder)).toMatchObject(fallback);
  });

  it("names a file that was changed, cut short or extended", async () => {
    const { folder } = await large();
    for (const name of ["ids.json", "vectors.f32", "graph.usearch"]) {
      const path = join(folder, name);
      const good = readFileSync(path);
      for (const bad of [good.with(70, ~(good[70] as number)), good.subarray(0, 99), Buffer.concat([good, good])]) {
        writeFileSync(path, bad);
        await expect(openIndex(objects, folder)).rejects.toThrow(`${path} has changed`);
      }
      writeFileSync(path, good);
    }
    writeFileSync(join(folder, "index.json"), '{"format": 2}');
    await expect(openIndex(objects, folder)).rejects.toMatchObject({ code: "newer-format" });
  });
});

describe("recall", () => {
  it("is the share of the exact twenty that a search finds", async () => {
    const cosines = await Cosines.of(vectorsOf(randomRows(200, 8)));
    const examine = examiner(cosines, 30, seededRandom(0, "queries"));
    const skippingFive = examine((query, size) => cosines.nearest([query], size + 5)[0]?.slice(5) ?? []);
    expect(skippingFive).toMatchObject({ recall: 0.75, queries: 30 });
  });
});
