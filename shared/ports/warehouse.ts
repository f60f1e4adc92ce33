import type { z } from "zod";
import type { TrainyardError } from "../errors/index.js";

export type Columns = Record<string, "text" | "integer">;
export type Row<C extends Columns> = { -readonly [Name in keyof C]: (C[Name] extends "text" ? string : number) | null };

/** A query in pieces. Values stay apart from the text, so that users' data is never read as SQL. */
export class Sql {
  constructor(readonly pieces: ReadonlyArray<string | { value: string | number } | { table: string }>) {}
}

/** Strings and whole numbers become parameters, and other Sql is spliced in. */
export function sql(texts: TemplateStringsArray, ...slots: Array<Sql | string | number>): Sql {
  return new Sql(
    texts.flatMap((text, index) => {
      const slot = slots[index];
      if (slot === undefined) return [text];
      return slot instanceof Sql ? [text, ...slot.pieces] : [text, { value: slot }];
    }),
  );
}

/** A list for IN. Whole numbers are safe as literals, and a long list would pass the limit on parameters. */
export function integers(values: readonly number[]): Sql {
  if (!values.every(Number.isSafeInteger)) throw new Error("Only whole numbers can be written into a query");
  return new Sql([`(${values.length > 0 ? values.join(", ") : "NULL"})`]);
}

export function table(name: string): Sql {
  return new Sql([{ table: checkedName(name) }]);
}

/** Names of tables and columns cannot be parameters, so they are held to a pattern instead. */
export function checkedName(name: string): string {
  if (!/^[a-z][a-z0-9_]*$/.test(name)) throw new Error(`"${name}" cannot name a table or a column`);
  return name;
}

/** Column names, checked, as `format` writes each. */
export function columnList(columns: readonly string[], format: (name: string) => string, separator = ", "): Sql {
  return new Sql([columns.map((name) => format(checkedName(name))).join(separator)]);
}

/** What the warehouses spell differently. The rest of a query must be SQL that all of them accept. */
export interface Dialect {
  /** The SHA-256 of a text's UTF-8 bytes, in lower-case hex. */
  sha256Hex(text: Sql): Sql;
}

/** A table of the user's own, with every cell as text. */
export interface UserTable {
  name: string;
  /** Changes whenever the rows do. */
  version: string;
  columns: string[];
  rows(): AsyncIterable<string[]>;
}

/** Rows that a warehouse may be able to read by itself. A delimited file has `header` as its first line. */
export type NativeSource =
  | { kind: "delimited"; uri: string; delimiter: string; header: readonly string[] }
  | { kind: "json-lines" | "parquet"; uri: string }
  | { kind: "table"; database: string; name?: string | undefined };

/** One side's vector for one item. Each item has two, as a row and as a column of the scores. */
export interface Factors {
  item: number;
  weights: number[];
  intercept: number;
}

/** Matrix factorisation inside the warehouse, which costs money. A job's name can be used once, ever. */
export interface Factoriser {
  /** `scores` names a table of `item1`, `item2` and `score`. Starting a job that exists does nothing. */
  start(job: string, scores: string, dimensions: number): Promise<void>;
  /** An error is what the job ended with. */
  state(job: string): Promise<"absent" | "running" | "done" | TrainyardError>;
  /** Fails with `not-found` once the model has expired. */
  factors(job: string): AsyncIterable<Factors>;
}

/** Scratch tables and queries over them. A table is replaced whole or not at all, and expires by itself. */
export interface Warehouse {
  readonly dialect: Dialect;
  readonly factoriser?: Factoriser;
  load<C extends Columns>(name: string, columns: C, rows: Iterable<Row<C>> | AsyncIterable<Row<C>>): Promise<void>;
  /**
   * Loads some of a source's columns as text, with null for an empty cell. `columns` gives the source's name for each
   * of ours. It answers false, and keeps nothing, unless every cell is what the table reader, or `open`, would give.
   */
  loadNatively?(name: string, source: NativeSource, columns: Record<string, string>): Promise<boolean>;
  /**
   * Lends `work` a warehouse for calls made one at a time, which may be quicker by storing only the tables in `kept`.
   * The others last until `work` ends.
   */
  together?<T>(kept: readonly string[], work: (warehouse: Warehouse) => Promise<T>): Promise<T>;
  /** Keeps a query's result as a table. */
  create(name: string, query: Sql): Promise<void>;
  query<T>(query: Sql, row: z.ZodType<T>): AsyncIterable<T>;
  /** A large result of numbers, none of them null, in no order. A batch has an array for each of `columns`. */
  numbers(query: Sql, columns: readonly string[]): AsyncIterable<Float64Array[]>;
  /** Writes a query's result as one object of JSON Lines. */
  export(query: Sql, uri: string): Promise<void>;
  /** `database` is a DuckDB file, or `bq://PROJECT.DATASET`. With no `name`, it opens the database's only table. */
  open(database: string, name?: string): Promise<UserTable>;
}

/** `Warehouse.together`, or plain calls where there is nothing to gain. */
export function together<T>(
  warehouse: Warehouse,
  kept: readonly string[],
  work: (lent: Warehouse) => Promise<T>,
): Promise<T> {
  return warehouse.together?.(kept, work) ?? work(warehouse);
}

/** A load takes a missing cell for null, and most cells of a catalog are. */
export function withoutNulls(row: Record<string, unknown>): object {
  const kept: Record<string, unknown> = {};
  for (const name in row) if (row[name] !== null) kept[name] = row[name];
  return kept;
}

/** Rows as warehouses take them in and give them out, many lines at a time. */
export async function* jsonLines<T extends object>(
  rows: Iterable<T> | AsyncIterable<T>,
  shape: (row: T) => object = (row) => row,
): AsyncGenerator<string> {
  // JSON.stringify escapes only those surrogates that have no partner, which no warehouse can hold.
  const mend = (text: string): string =>
    text.includes("\\ud")
      ? text.replace(/\\(?:\\|ud[89a-f]..)/g, (found) => (found === "\\\\" ? found : "\ufffd"))
      : text;
  let text = "";
  for await (const row of rows) {
    text += `${JSON.stringify(shape(row))}\n`;
    if (text.length < 1 << 16) continue;
    yield mend(text);
    text = "";
  }
  yield mend(text);
}
