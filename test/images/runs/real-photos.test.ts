import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, it } from "vitest";
import type { ImagePrediction } from "../../../local/index.js";
import { groupBy } from "../../../shared/collections/index.js";
import { sha256 } from "../../../shared/digest/index.js";
import { readCsv, trainyard } from "../../cli/trainyard.js";
import { dataPath, describeWithData } from "../../support/data.js";
import { tempFolder } from "../../support/folders.js";
import { expectAccounts, images } from "./support.js";

const SHUFFLENET = dataPath("backbone/shufflenet-v2-12-int8.onnx");

/** How often `predict` is right on the photos that are not in dataset.csv, under their own name or another. */
async function accuracyOnTheRest(folder: string, source: string) {
  const sampled = readCsv(folder, "out/provenance.csv").filter((row) => row.ml_use !== "spare");
  const seen = new Set(sampled.map((row) => sha256(readFileSync(join(source, row.source ?? "")))));
  const rest = readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".jpg"))
    .map((file) => join(source, file))
    .filter((file) => !seen.has(sha256(readFileSync(file))));
  const results: ImagePrediction[] = JSON.parse(
    (await trainyard(folder, ["predict", "out", ...rest, "--json"])).stdout,
  );
  expect(results).toHaveLength(rest.length);
  expect(rest.length).toBeGreaterThan(300);
  const right = results.filter(({ image, predictions }) => predictions[0]?.label === basename(dirname(image)));
  return right.length / rest.length;
}

describeWithData("real photos", () => {
  it("classifies 84% of the flowers left out, with a ShuffleNet that was downloaded before", async () => {
    const folder = tempFolder({ ".trainyard/backbones/shufflenet.onnx": readFileSync(SHUFFLENET) });
    const result = await images(folder, [dataPath("flowers/images"), "--out", "out", "--evaluation-images=0"]);
    expect(result.counts).toMatchObject({ rows: 734, training: 320, validation: 40, test: 40 });
    expect(result.warnings).toEqual([]);
    expect(await accuracyOnTheRest(folder, dataPath("flowers/images"))).toBeGreaterThanOrEqual(0.84);
  });

  it("classifies 60% of the flowers left out with no backbone, and says how to do better", async () => {
    const folder = tempFolder();
    const result = await images(folder, [dataPath("flowers/images"), "--out", "out", "--evaluation-images=0"]);
    expect(result.warnings).toEqual([expect.stringContaining("--backbone shufflenet")]);
    expect(await accuracyOnTheRest(folder, dataPath("flowers/images"))).toBeGreaterThanOrEqual(0.6);
  });

  it("classifies 95% of the monkeys left out, and lets no duplicate straddle splits", async () => {
    const folder = tempFolder();
    const source = dataPath("monkeys/images");
    const result = await images(folder, [source, "--out", "out", "--backbone", SHUFFLENET]);
    expectAccounts(result, join(folder, "out"));
    expect(result.counts.used).toBe(800);
    expect(result.counts.leftOut.duplicate).toBeGreaterThan(50);

    const taken = readCsv(folder, "out/provenance.csv");
    const hashOf = (file: string) => sha256(readFileSync(join(source, file)));
    const byHash = groupBy(taken, (row) => hashOf(row.source ?? ""));
    expect(byHash.size).toBe(taken.length);

    // A pair names one of each set of exact copies, and the sample may hold another.
    const files = readdirSync(source, { recursive: true, encoding: "utf8" });
    const sideOf = (name?: string) =>
      byHash
        .get(hashOf(files.find((file) => basename(file) === `${name}.jpg`) ?? ""))?.[0]
        ?.ml_use?.replace("spare", "test");
    const pairs = readCsv(import.meta.dirname, "../../pictures/fixtures/monkey-pairs.csv")
      .map((pair) => ({ ...pair, sides: [sideOf(pair.first), sideOf(pair.second)] }))
      .filter(({ sides }) => sides.every(Boolean));
    expect(pairs.length).toBeGreaterThan(20);
    expect(pairs.filter(({ sides }) => sides[0] !== sides[1])).toEqual([]);

    expect(await accuracyOnTheRest(folder, source)).toBeGreaterThanOrEqual(0.95);
  });
});
