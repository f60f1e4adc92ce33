import { InputError, messageOf } from "../../errors/index.js";
import { cellOf } from "../cells.js";
import { nameKey } from "../columns.js";
import { firstJsonParts, jsonParts } from "../json/cutter.js";
import { NOT_A_RECORD } from "../json/kind.js";
import { isRecord, parseJson } from "../json/parse.js";
import { MAX_COLUMNS, MAX_ROW_CHARS, rowTooLong, tooManyColumns } from "../limits.js";
import { quote } from "../messages.js";
import { noFirstRow, type Text, unixLines } from "../text/index.js";
import type { Grid, Note, RawRow } from "../types.js";

interface JsonRow {
  line: number;
  record: Record<string, unknown>;
}

const OWN_LINE = "Put each record on a line of its own.";
const MOST_NOTED_FIELDS = 5;

export function jsonLinesGrid(text: Text): Grid {
  const lines = text.start.split("\n");
  const sample = parseLines(text.name, text.whole ? lines : lines.slice(0, -1), 1);
  return recordsGrid("json-lines", text.name, sample, async function* (note) {
    let [held, line] = ["", 1];
    for await (const chunk of unixLines(text.chunks(note))) {
      const complete = chunk.split("\n");
      complete[0] = held + complete[0];
      held = complete.pop() ?? "";
      yield parseLines(text.name, complete, line);
      line += complete.length;
      if (held.length > MAX_ROW_CHARS) throw rowTooLong(text.name, line, OWN_LINE);
    }
    yield parseLines(text.name, [held], line);
  });
}

/** One array of objects, as pandas writes with orient="records". */
export function jsonArrayGrid(text: Text): Grid {
  const number = (items: unknown[], first: number): JsonRow[] =>
    items.map((item, index) => jsonRow(item, first + index, `${text.name}, row`));
  const sample = number(
    firstJsonParts(text).flatMap((part) => part.items),
    1,
  );
  if (sample.length === 0 && !text.whole) throw noFirstRow(text);
  return recordsGrid("json-array", text.name, sample, async function* (note) {
    let line = 1;
    for await (const { items } of jsonParts(text, note)) {
      yield number(items, line);
      line += items.length;
    }
  });
}

function parseLines(name: string, lines: string[], firstLine: number): JsonRow[] {
  const rows: JsonRow[] = [];
  const place = `${name}, line`;
  for (const [index, text] of lines.entries()) {
    if (!text.startsWith("{") && NOT_A_RECORD.test(text)) continue;
    if (text.length > MAX_ROW_CHARS) throw rowTooLong(name, firstLine + index, OWN_LINE);
    let value: unknown;
    try {
      // Trimming also removes the byte-order marks of files that were joined.
      value = parseJson(text.trim());
    } catch (error) {
      throw new InputError("invalid-json", `${place} ${firstLine + index} is not valid JSON: ${messageOf(error)}`, {
        fix: "Mend or delete that line. Each line must hold one whole JSON object.",
      });
    }
    rows.push(jsonRow(value, firstLine + index, place));
  }
  return rows;
}

function jsonRow(record: unknown, line: number, place: string): JsonRow {
  if (isRecord(record)) return { line, record };
  throw new InputError("not-a-table", `${place} ${line} is ${quote(cellOf(record))}, not a JSON object`, {
    fix: "Write each row as an object, with the column names as its keys.",
  });
}

/** The columns are the keys of the first records. Later records may spell them differently. */
function recordsGrid(
  format: Grid["format"],
  name: string,
  sample: JsonRow[],
  read: (note: Note) => AsyncIterable<JsonRow[]>,
): Grid {
  const header: string[] = [];
  const positions = new Map<string, number>();
  const byNameKey = new Map<string, number>();
  const positionOf = (key: string): number => byNameKey.get(nameKey(key)) ?? -1;
  for (const { record } of sample) {
    for (const key in record) {
      if (positions.has(key)) continue;
      const alike = positionOf(key);
      const isNew = alike < 0 || Object.hasOwn(record, header[alike] ?? "");
      if (alike < 0) byNameKey.set(nameKey(key), header.length);
      positions.set(key, isNew ? header.push(key) - 1 : alike);
      if (header.length > MAX_COLUMNS) throw tooManyColumns(name);
    }
  }

  return {
    format,
    name,
    header,
    sample: sample.map(({ line, record }) => {
      const cells: string[] = [];
      for (const key in record) cells[positions.get(key) ?? 0] = cellOf(record[key]);
      return { line, cells };
    }),
    async *rows(wanted, note) {
      const chosen = new Set(wanted);
      const known = new Map(positions);
      const learn = (key: string, line: number): number => {
        const position = positionOf(key);
        if (position < 0 && known.size < positions.size + MOST_NOTED_FIELDS) {
          note(
            `Ignored the field ${quote(key)}, which first appears in record ${line}. To use it, add it to the first record.`,
          );
        }
        if (known.size < MAX_COLUMNS) known.set(key, position);
        return position;
      };
      const toRow = ({ line, record }: JsonRow): RawRow => {
        const cells: string[] = [];
        for (const key in record) {
          const position = known.get(key) ?? learn(key, line);
          if (chosen.has(position)) cells[position] = cellOf(record[key]);
        }
        return { line, cells };
      };
      for await (const rows of read(note)) yield rows.map(toRow);
    },
  };
}
