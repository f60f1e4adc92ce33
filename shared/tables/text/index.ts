import { type ByteSource, gunzipped, readStart } from "../../archives/index.js";
import { InputError } from "../../errors/index.js";
import { formatNumber } from "../../text/index.js";
import { MAX_ROW_CHARS } from "../limits.js";
import type { Note } from "../types.js";
import { decode, wideEncoding } from "./decode.js";
import { refuseBinary, refuseKnownKinds } from "./signatures.js";

export interface Text {
  name: string;
  /** Enough of the text to judge it by, with every line end as "\n". */
  start: string;
  /** Whether `start` is all of it. */
  whole: boolean;
  /** The text from its beginning, with its line ends as written. */
  chunks(note: Note): AsyncIterable<string>;
}

const START_CHARS = 256 * 1024;

/** Opens text in any of the usual encodings, gzipped or not. */
export async function openText(packed: ByteSource): Promise<Text> {
  const source = await gunzipped(packed);
  const { name } = source;
  const firstBytes = await readStart(source, 4096);
  refuseKnownKinds(name, firstBytes);
  const wide = wideEncoding(firstBytes);
  if (!wide) refuseBinary(name, firstBytes);
  const chunks = (note: Note): AsyncIterable<string> => decode(source, wide, note);

  let start = "";
  for await (const chunk of unixLines(chunks(() => {}))) {
    start += chunk;
    if (start.length > START_CHARS) return { name, start: start.slice(0, START_CHARS), whole: false, chunks };
  }
  if (start.trim() === "") throw emptyFile(name);
  return { name, start, whole: true, chunks };
}

/** The text with two whole lines in its start, as a very wide table's first row may be longer than the usual start. */
export async function withTwoLines(text: Text): Promise<Text> {
  const endOfTwo = (start: string): number => start.indexOf("\n", start.indexOf("\n") + 1) + 1 || MAX_ROW_CHARS + 1;
  if (text.whole || endOfTwo(text.start) <= START_CHARS) return text;
  let start = "";
  for await (const chunk of unixLines(text.chunks(() => {}))) {
    start += chunk;
    const enough = Math.min(endOfTwo(start), MAX_ROW_CHARS + 1);
    if (start.length > enough) return { ...text, start: start.slice(0, enough) };
  }
  return { ...text, start, whole: true };
}

export async function* unixLines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let afterReturn = false;
  for await (const chunk of chunks) {
    const text = afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
    afterReturn = chunk.endsWith("\r");
    yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }
}

export function emptyFile(name: string): InputError {
  return new InputError("empty-file", `${name} is empty`, { fix: "Export it again, and check that it has rows." });
}

/** For a text whose start holds no whole row. */
export function noFirstRow({ name, start }: Text): InputError {
  const message = `${name} has no whole row in its first ${formatNumber(start.length)} characters`;
  return new InputError("row-too-long", message, {
    fix: "Check that it is a table with one row a line, and that no double quote in its first row is left open.",
  });
}
