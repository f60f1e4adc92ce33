/**
 * DuckDB's own readers are ten times quicker than rows that pass through JavaScript, but know nothing of what the table
 * reader mends or refuses. So they are strict, and what they have read is kept only if no cell could have needed either.
 */
import { hasCode } from "../../../shared/errors/index.js";
import { hasScheme } from "../../../shared/locations/index.js";
import { checkedName, type NativeSource } from "../../../shared/ports/warehouse.js";
import { explainDuckDb, quoteName, quotePath, quoteText, type Session } from "./session.js";
import { attach, findTable } from "./user-tables.js";

interface Reading {
  from: string;
  /** The expression for one of the source's columns. */
  cell(column: string): string;
  /** A pattern for the cells that the table reader might give otherwise. */
  doubtful?: string;
  /** Marks whole rows that it might. */
  doubtfulRow?: string;
}

const SPACE = String.raw`[\s\pZ\x{feff}]`;
/** Padding, control characters, a spreadsheet's ="007", and an id that it has rounded. */
const UNTIDY = String.raw`^${SPACE}|${SPACE}$|\pC|^="|^\d([.,]\d+)?[eE]\+\d\d$`;
/** JSON's lists, objects and numbers other than plain integers, whose text depends on who writes it. */
const RESPELLED = String.raw`^[\[{]|^-?\d+(\.\d+|(\.\d+)?[eE][+-]?\d+)$|^-0$|^-?(?i:nan|inf|infinity)$`;
const PLAIN_TYPE = /^(VARCHAR|U?(TINY|SMALL|BIG)INT|U?INTEGER)$/;

/** The Parquet file that `write` made of the source's columns, or undefined if the table reader must read them. */
export async function readNatively(
  session: Session,
  source: NativeSource,
  columns: Record<string, string>,
  write: (select: string) => Promise<string>,
): Promise<string | undefined> {
  if (hasScheme(source.kind === "table" ? source.database : source.uri)) return undefined;
  try {
    const reading = await readingOf(session, source, Object.values(columns));
    if (!reading) return undefined;
    const { from, cell, doubtful, doubtfulRow = "false" } = reading;
    const cells = Object.entries(columns).map(
      ([ours, theirs]) => `NULLIF(CAST(${cell(theirs)} AS VARCHAR), '') AS ${checkedName(ours)}`,
    );
    const draft = await write(
      `SELECT ${cells.join(", ")} FROM ${from} WHERE CASE WHEN ${doubtfulRow} THEN error('doubtful') ELSE true END`,
    );
    for (const name of doubtful ? Object.keys(columns) : []) {
      // Ids repeat, so matching the distinct ones is far quicker than matching every row.
      const found = await session.connection.runAndReadAll(
        `SELECT bool_or(regexp_matches(id, $1))
         FROM (SELECT DISTINCT ${name} AS id FROM read_parquet(${quotePath(draft)}, hive_partitioning = false))`,
        [doubtful ?? ""],
      );
      if (found.value(0, 0) === true) return undefined;
    }
    return draft;
  } catch (error) {
    if (hasCode(explainDuckDb(error, session.folder), "disk-full")) throw error;
    // The table reader either copes with what DuckDB refused, or names the line.
    return undefined;
  }
}

async function readingOf(session: Session, source: NativeSource, wanted: string[]): Promise<Reading | undefined> {
  if (source.kind === "table") {
    await attach(session, source.database);
    const { reference } = await findTable(session, source.database, source.name);
    return { from: `${reference} AS theirs`, cell: qualified };
  }
  const file = `${quotePath(source.uri)}, hive_partitioning = false`;
  if (source.kind === "delimited") return delimited(file, source, wanted);
  if (source.kind === "json-lines") {
    const types = wanted.map((name) => `${quoteName(name)}: 'VARCHAR'`).join(", ");
    return {
      from: `read_json(${file}, format = 'newline_delimited', compression = 'none', columns = {${types}}) AS theirs`,
      cell: qualified,
      doubtful: `${UNTIDY}|${RESPELLED}`,
      // The key may be spelled another way in this record.
      doubtfulRow: wanted.map((name) => `${qualified(name)} IS NULL`).join(" OR "),
    };
  }
  const from = `read_parquet(${file}) AS theirs`;
  const described = (await session.connection.runAndReadAll(`DESCRIBE FROM ${from}`)).getRowsJS();
  const isPlain = (column: string): boolean =>
    described.some(([name, type]) => name === column && PLAIN_TYPE.test(String(type)));
  return wanted.every(isPlain) ? { from, cell: qualified, doubtful: String.raw`${UNTIDY}|^\[` } : undefined;
}

function delimited(
  file: string,
  { delimiter, header }: Extract<NativeSource, { kind: "delimited" }>,
  wanted: string[],
): Reading {
  const cell = (column: string): string => `c${header.indexOf(column)}`;
  const options = [
    `columns = {${header.map((_name, at) => `c${at}: 'VARCHAR'`).join(", ")}}`,
    `delim = ${quoteText(delimiter)}`,
    `quote = '"', escape = '"', comment = '', header = true, auto_detect = false, strict_mode = true`,
    "compression = 'none', buffer_size = 8388608",
  ];
  // A blank row, the repeated header of joined files and a row of totals are not data.
  const rows = [
    wanted.map((name) => `${cell(name)} IS NULL`).join(" AND "),
    wanted.map((name) => `${cell(name)} = ${quoteText(name)}`).join(" AND "),
    "contains(c0, 'otal') OR contains(c0, 'OTAL')",
  ];
  return {
    from: `read_csv(${file}, ${options.join(", ")})`,
    cell,
    doubtful: `${UNTIDY}|"`,
    doubtfulRow: rows.map((row) => `(${row})`).join(" OR "),
  };
}

function qualified(column: string): string {
  return `theirs.${quoteName(column)}`;
}
