import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { sum } from "../../../shared/collections/index.js";
import { dataPath, describeWithData } from "../../support/data.js";
import { encode } from "./support/encode.js";
import { signatures } from "./support/flac.js";
import { RECORDING_SETTINGS, RECORDINGS } from "./support/recordings.js";

/**
 * Samples and frames; then for notes, onsets and contours, the number of cells and the sums of their frames and bins.
 * Worked out by test/independent/tensorflow/transcription_rules.py.
 */
const EXPECTED: Record<string, unknown> = {
  vocadito: [732330, 2858, [1890, 2643520, 55396], [59, 78256, 1727], [1816, 2500249, 158849]],
  guitarset: [44100, 173, [84, 9846, 4024], [3, 348, 146], [79, 9155, 11342]],
  "six-channels": [11025, 44, [0, 0, 0], [0, 0, 0], [0, 0, 0]],
  maestro: [44100, 173, [84, 10578, 3924], [2, 238, 97], [84, 10578, 11772]],
  slakh: [44100, 173, [117, 14069, 5099], [5, 580, 217], [116, 13962, 15165]],
  "guitarset-long": [732330, 2858, [4480, 3526687, 150669], [151, 104173, 5256], [4236, 3359215, 425506]],
  "maestro-long": [732330, 2858, [6918, 10812718, 282523], [142, 232821, 6201], [6918, 10812718, 847569]],
  "slakh-long": [732330, 2858, [1883, 1995875, 76322], [29, 26395, 1192], [1870, 1983390, 227358]],
  "slakh-band": [732330, 2858, [21670, 30495328, 970557], [247, 359264, 10132], [21670, 30495328, 2911671]],
};

describeWithData("real recordings", () => {
  it.each(RECORDINGS)("$id has the frames and bins that the rules give", async ({ id, ...paths }) => {
    const files = Object.fromEntries(Object.entries(paths).map(([column, path]) => [column, readFileSync(path)]));
    const { wav, numbers, cells } = await encode(files, RECORDING_SETTINGS);
    const totals = ["notes", "onsets", "contours"]
      .map(cells)
      .map((all) => [all.length, sum(all.map(([frame]) => frame)), sum(all.map(([, bin]) => bin))]);
    expect([(wav.length - 44) / 2, numbers("contours_shape")[0], ...totals]).toEqual(EXPECTED[id]);
  });

  it("decode from FLAC to the very samples that libFLAC was given", async () => {
    const { stored, decoded } = await signatures(readFileSync(dataPath("audio/slakh/Track00001/stems/S00.flac")));
    expect(decoded).toBe(stored);
  });
});
