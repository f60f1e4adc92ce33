import { type Html, html, type Section } from "../../../../shared/report/index.js";
import { counted } from "../../../../shared/text/index.js";
import type { Written } from "../../encoders/encoder.js";
import { drawRoll } from "./draw.js";
import { excerptOf } from "./excerpt.js";

export async function pianoRolls(records: readonly Written[]): Promise<Section | undefined> {
  if (records.length === 0) return undefined;
  const figures: Html[] = [];
  // One at a time, since a record can take a hundred megabytes.
  for (const { id, split, read } of records) {
    const excerpt = excerptOf(await read());
    const about = `${split}, ${excerpt.seconds.toFixed(1)} s, ${counted(excerpt.noteCount, "note")}`;
    figures.push(html`<h3>${id} <span class="soft">${about}</span></h3>${drawRoll(excerpt, `Piano roll of ${id}`)}`);
  }
  const body = html`<p class="soft">Drawn from the written records. Bars are notes, upright ticks are onsets, and red lines are
    contours. The audio is above them: its attacks should line up with the onsets.</p>${figures}`;
  return { title: "Piano rolls", body };
}
