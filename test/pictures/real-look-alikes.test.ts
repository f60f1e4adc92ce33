import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import pMap from "p-map";
import sharp, { type Sharp } from "sharp";
import { beforeAll, expect, it } from "vitest";
import { findLookAlikes } from "../../shared/pictures/index.js";
import { dataPath, describeWithData } from "../support/data.js";
import { accepted, groupsOf } from "./samples.js";

/** Model-labelled: the pairs of distinct files whose ShuffleNet features have a cosine above 0.93. */
const monkeyPairs = readFileSync(join(import.meta.dirname, "fixtures/monkey-pairs.csv"), "utf8")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split(","));

describeWithData("near duplicates among real photos", () => {
  let files: string[];
  let signatures: string[];
  let groups: number[];
  const groupOf = (name = "") => groups[files.findIndex((file) => basename(file, ".jpg") === name)] ?? Number.NaN;
  const groupsUnder = (part: string) => groups.filter((_, index) => files[index]?.includes(part));

  beforeAll(async () => {
    files = ["monkeys", "flowers", "camera-traps"].flatMap((set) =>
      readdirSync(dataPath(set), { recursive: true, encoding: "utf8" })
        .filter((file) => /\.jpe?g$/i.test(file))
        .sort()
        .map((file) => join(set, file)),
    );
    const sign = async (file: string) => (await accepted(readFileSync(dataPath(file)))).facts.signature;
    signatures = await pMap(files, sign, { concurrency: 4 });
    groups = groupsOf(files.length, findLookAlikes(signatures));
  });

  it("groups every pair of monkeys above cosine 0.95, and all but two above 0.93", () => {
    const missed = monkeyPairs.filter(([first, second]) => groupOf(first) - groupOf(second) !== 0);
    expect(monkeyPairs).toHaveLength(68);
    expect(missed.filter(([, , cosine]) => Number(cosine) > 0.95)).toEqual([]);
    expect(missed.length).toBeLessThanOrEqual(2);
  });

  it("never groups across species or folders, and links no flowers", () => {
    expect(files.filter((file, index) => dirname(file) !== dirname(files[groups[index] ?? 0] ?? ""))).toEqual([]);
    expect(new Set(groupsUnder("flowers")).size).toBe(734);
    expect(new Set(groupsUnder("monkeys")).size).toBeGreaterThan(1140);
  });

  it("groups each night-time burst, but not different cameras that share a banner", () => {
    expect(new Set(groupsUnder("camtrap-dp")).size).toBe(1);
    expect(new Set(groupsUnder("snapshot-serengeti")).size).toBe(1);
    // Two pairs of the 21 frames show the same view.
    expect(new Set(groupsUnder("ena24")).size).toBe(19);
  });

  it("finds most edited copies", async () => {
    const edits: Array<(image: Sharp) => Sharp> = [
      (image) => image.resize(128).flop(),
      (image) => image.linear(1.2, 15),
      (image) => image.resize(200, 200, { fit: "fill" }).extract({ left: 10, top: 10, width: 180, height: 180 }),
      (image) => image.resize(200, 200, { fit: "fill" }).extract({ left: 20, top: 0, width: 180, height: 200 }),
    ];
    const chosen = Array.from({ length: 200 }, (_, index) => index * 10);
    const copy = async (original: number, index: number) => {
      const edited = edits[index % edits.length]?.(sharp(dataPath(files[original] ?? "")));
      return edited ? (await accepted(await edited.jpeg({ quality: 50 }).toBuffer())).facts.signature : "";
    };
    const all = [...signatures, ...(await pMap(chosen, copy, { concurrency: 4 }))];
    const found = groupsOf(all.length, findLookAlikes(all));
    const linked = chosen.filter((original, index) => found[original] === found[files.length + index]);
    expect(linked.length).toBeGreaterThanOrEqual(190);
  });
});
