import { expect, it } from "vitest";
import { excerptOf } from "../../../functions/split/transcription/piano-roll/excerpt.js";
import { pianoRolls } from "../../../functions/split/transcription/piano-roll/index.js";
import { html } from "../../../shared/report/index.js";
import { encode } from "./support/encode.js";
import { wavFile } from "./support/wav.js";

const path = wavFile([new Float64Array(30 * 22_050).fill(0.5, 5.5 * 22_050, 6 * 22_050)]);
const notes = "start,end,midi\n5.5,6,60\n16.5,20,72\n25,26,64";

it("takes twelve seconds of a record, from the second of its first note", async () => {
  const excerpt = excerptOf((await encode({ path, notes })).record());
  expect(excerpt).toMatchObject({ seconds: 30, noteCount: 3, firstFrame: 430, frames: 1032 });
  expect(excerpt.notes).toEqual([
    { first: 43, last: 86, bin: 39 },
    { first: 989, last: 1031, bin: 51 },
  ]);
  expect([42, 43, 85, 86].map((frame) => excerpt.peaks[frame])).toEqual([0, 0.5, 0.5, 0]);
});

it("draws each record, with or without notes, and keeps its id as text", async () => {
  const [full, empty] = [await encode({ path, notes }), await encode({})];
  const section = await pianoRolls([
    { id: "<b>", split: "train", read: async () => full.record() },
    { id: "empty", split: "test", read: async () => empty.record() },
  ]);
  const { text } = html`${section?.body}`;
  expect(text).toContain('&lt;b&gt; <span class="soft">train, 30.0 s, 3 notes');
  expect(text).toMatch(/class="onsets" d="M74\.0 [^M"]*M954\.0 [^M"]*"/);
  expect(text).toMatch(/>C4<.*>C5<.*>5 s</s);
  expect(text.match(/<svg/g)).toHaveLength(2);
  expect(text).not.toContain("NaN");
});
