import { PLAIN } from "./numbers.js";

/** Where lists are separated by semicolons or tabs, a spreadsheet may start a cell after either, or after a line end. */
const FORMULA_START = /^(?=\s*[=+\-@＝＋－＠]|[\t\r])|(?<=[;\t\r\n])(?="*[=+\-@＝＋－＠])/g;
const MAY_RUN = /[=+\-@＝＋－＠\t\r]/;
const BATCH_ROWS = 256;

/** A CSV for people, in pieces of whole lines. What a spreadsheet would run as a formula gets a leading apostrophe. */
export async function* csvLines(
  header: string[],
  rows: Iterable<string[]> | AsyncIterable<string[]>,
): AsyncIterable<string> {
  const { stringify } = await import("csv-stringify/sync");
  const lines = (batch: string[][]): string => stringify(batch, { quoted_match: /[;\t\r]/ });
  let batch = [header.map(defuse)];
  for await (const row of rows) {
    if (batch.push(row.map(defuse)) < BATCH_ROWS) continue;
    yield lines(batch);
    batch = [];
  }
  yield lines(batch);
}

/** The library's own `escape_formulas` would also turn negative numbers into text. */
function defuse(cell: string): string {
  return MAY_RUN.test(cell) && !PLAIN.test(cell) ? cell.replace(FORMULA_START, "'") : cell;
}
