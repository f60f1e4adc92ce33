import { InputError } from "../../errors/index.js";
import { noFirstRow, type Text, unixLines } from "../text/index.js";
import type { Grid, Note, RawRow } from "../types.js";
import { RowSplitter } from "./row-splitter.js";

const DELIMITERS = [",", "\t", ";", "|"];
const SEP_LINE = /^"?sep=([^\n"])"?[,;\t ]*\n/i;

/** The text as it would read with each possible delimiter. The header decides among them. */
export function delimitedGrids(text: Text): Grid[] {
  const declared = SEP_LINE.exec(text.start)?.[1];
  const delimiters = declared ? [declared] : DELIMITERS.filter((each) => each === "," || text.start.includes(each));
  const firstLine = declared ? 2 : 1;
  const samples = delimiters.map((delimiter) => sample(text, delimiter));
  // Quotes may look unbalanced under the wrong delimiter. Under the right one, reading the rows fails the same way.
  if (samples.every(({ found }) => found.length === 0) && (samples[0]?.fault || !text.whole)) {
    throw samples[0]?.fault ?? noFirstRow(text);
  }
  return samples.map(({ delimiter, found, fault }) => ({
    format: "delimited",
    name: text.name,
    delimiter,
    fault: found.length === 0 ? fault : undefined,
    sample: found.filter((row) => row.line >= firstLine),
    rows: (_positions, note) => rows(text, delimiter, firstLine, note),
  }));
}

function sample(text: Text, delimiter: string): { delimiter: string; found: RawRow[]; fault?: InputError } {
  const splitter = new RowSplitter(text.name, delimiter);
  const found: RawRow[] = [];
  try {
    splitter.push(text.start, found);
    if (text.whole) splitter.end(found);
  } catch (fault) {
    if (fault instanceof InputError) return { delimiter, found, fault };
    throw fault;
  }
  return { delimiter, found };
}

async function* rows(text: Text, delimiter: string, firstLine: number, note: Note): AsyncGenerator<RawRow[]> {
  const splitter = new RowSplitter(text.name, delimiter);
  const wanted = (batch: RawRow[]): RawRow[] => (batch[0] && batch[0].line < firstLine ? batch.slice(1) : batch);
  for await (const chunk of unixLines(text.chunks(note))) yield wanted(splitter.push(chunk));
  yield wanted(splitter.end());
}
