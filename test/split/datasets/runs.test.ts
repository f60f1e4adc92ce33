import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, it } from "vitest";
import { dataPath, describeWithData } from "../../support/data.js";
import { Bench } from "../support.js";

function filesOf(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

describeWithData("--dataset", () => {
  it.each([
    ["guitarset", "03_BN3-119-G_solo", { missing: 1 }, /3 notes lay outside A0 to C8/],
    ["maestro", "2018/MIDI-Unprocessed_Chamber3_MID--AUDIO_10_R3_2018_wav--1", {}, /4,195 notes began past the end/],
    ["slakh", "Track00001-S00", { drums: 1, "no-audio": 9 }, /103 notes began past the end/],
  ])("%s goes from its own folder to where basic-pitch looks", async (dataset, id, leftOut, warning) => {
    const bench = await new Bench().put(filesOf(dataPath("audio", dataset)));
    const { records, outputs, counts, warnings } = await bench.run({
      manifest: "/source",
      dataset,
      encoder: "transcription",
    });
    expect(outputs.train).toBe("/output/records/splits/train");
    expect(records.map((record) => [record.id, record.split, String(record.features.source?.bytes)])).toEqual([
      [id, "train", dataset],
    ]);
    expect(counts.leftOut).toEqual(leftOut);
    expect(warnings.join("\n")).toMatch(warning);
    expect(await bench.text("report.html")).toContain(`aria-label="Piano roll of ${id}"`);
  });
});
