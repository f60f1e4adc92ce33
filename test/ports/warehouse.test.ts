import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { collect } from "../../shared/collections/index.js";
import { sha256 } from "../../shared/digest/index.js";
import { integers, sql, table, type Warehouse } from "../../shared/ports/warehouse.js";
import { bigQuery, duckDb, duckDbFile } from "../gcp/bigquery-support.js";
import { tempFolder } from "../support/folders.js";

type Subject = (userTables?: Record<string, string>) => Promise<{ warehouse: Warehouse; database: string }>;

const subjects: Record<string, Subject> = {
  DuckDB: async (userTables) => ({ warehouse: duckDb(), database: userTables ? await duckDbFile(userTables) : "" }),
  async BigQuery(userTables = {}) {
    const { warehouse, standIn } = await bigQuery();
    for (const [name, select] of Object.entries(userTables)) await standIn.putTable(`survey.${name}`, select);
    return { warehouse, database: "bq://wild-cams.survey" };
  },
};

const COLUMNS = { name: "text", size: "integer" } as const;
const row = z.object({ name: z.string().nullable(), size: z.int().nullable() });
const bySize = (name: string) => sql`SELECT name, size FROM ${table(name)} ORDER BY size NULLS LAST`;
const read = (warehouse: Warehouse, name: string) => collect(warehouse.query(bySize(name), row));
const numbered = (count: number) => Array.from({ length: count }, (_, size) => ({ name: `n${size}`, size }));

/** A literal of each usual type, and its text. */
const CELLS = [
  ["'tayassu pecari'", "tayassu pecari"],
  ["NULL::VARCHAR", ""],
  ["9007199254740993", "9007199254740993"],
  ["true", "true"],
  ["3::DOUBLE", "3.0"],
  ["0.1::DOUBLE", "0.1"],
  ["12345678901.5::DOUBLE", "12345678901.5"],
  ["1e16::DOUBLE", "1e+16"],
  ["0.00001::DOUBLE", "1e-05"],
  ["'nan'::DOUBLE", "nan"],
  ["'-inf'::DOUBLE", "-inf"],
  ["1.5::DECIMAL(9, 3)", "1.500"],
  ["20::DECIMAL(9, 0)", "20"],
  ["DATE '2024-02-29'", "2024-02-29"],
  ["TIME '10:20:30.5'", "10:20:30.5"],
  ["TIMESTAMP '2024-02-29 10:20:00'", "2024-02-29 10:20:00"],
  ["TIMESTAMP '2024-02-29 10:20:30.12'", "2024-02-29 10:20:30.12"],
  ["TIMESTAMPTZ '2024-02-29 10:20:30+02'", "2024-02-29 08:20:30+00"],
  ["TIMESTAMPTZ '1969-12-31 23:59:59.25+00'", "1969-12-31 23:59:59.25+00"],
  ["'a\\x00\\xFF'::BLOB", "a\\x00\\xFF"],
  ["['red fox', 'a,b', '', 'it''s']", "[red fox, 'a,b', '', 'it\\'s']"],
  ["{'site': 'north', 'depth': 2, 'note': NULL::VARCHAR}", "{'site': north, 'depth': 2, 'note': NULL}"],
];

it("stores, of the tables that DuckDB makes together, only those that are to be kept", async () => {
  const warehouse = duckDb();
  await warehouse.load("before", COLUMNS, numbered(3));
  const inside = await warehouse.together(["kept"], async (lent) => {
    await lent.create("passing", sql`SELECT * FROM ${table("before")} WHERE size > ${0}`);
    await lent.create("passing", sql`SELECT * FROM ${table("passing")} WHERE size > ${1}`);
    await lent.create("kept", sql`SELECT * FROM ${table("passing")}`);
    return read(lent, "passing");
  });
  expect([inside, await read(warehouse, "kept")]).toEqual([numbered(3).slice(2), numbered(3).slice(2)]);
  await expect(read(warehouse, "passing")).rejects.toMatchObject({ code: "not-found" });
});

describe.each(Object.entries(subjects))("the warehouse on %s", (_name, subject) => {
  it("gives back awkward texts, large integers and nulls as they went in", async () => {
    const { warehouse } = await subject();
    const rows = [
      { name: "", size: Number.MIN_SAFE_INTEGER },
      { name: "quote ' \" ` back\\slash \\ud83d\nline\ttab", size: 0 },
      { name: "ñandú 🦤 \u2028", size: 1 },
      { name: null, size: Number.MAX_SAFE_INTEGER },
      { name: "null", size: null },
    ];
    await warehouse.load("things", COLUMNS, rows);
    expect(await read(warehouse, "things")).toEqual(rows);
  });

  it("keeps a row of nothing but nulls", async () => {
    const { warehouse } = await subject();
    await warehouse.load("things", COLUMNS, [{ name: null, size: null }]);
    expect(await read(warehouse, "things")).toEqual([{ name: null, size: null }]);
  });

  it("replaces half of a surrogate pair, which is not Unicode", async () => {
    const { warehouse } = await subject();
    await warehouse.load("things", COLUMNS, [{ name: "a\ud83db", size: 1 }]);
    expect(await read(warehouse, "things")).toEqual([{ name: "a\ufffdb", size: 1 }]);
  });

  it("keeps a long result whole and in order", async () => {
    const { warehouse } = await subject();
    await warehouse.load("things", COLUMNS, numbered(2500).reverse());
    expect(await read(warehouse, "things")).toEqual(numbered(2500));
  });

  it("replaces a table whole, even with no rows", async () => {
    const { warehouse } = await subject();
    await warehouse.load("things", COLUMNS, numbered(3));
    await warehouse.load("things", COLUMNS, []);
    expect(await read(warehouse, "things")).toEqual([]);
  });

  it("keeps the old table, and passes on the error, when the rows break off", async () => {
    const { warehouse } = await subject();
    await warehouse.load("things", COLUMNS, numbered(2));
    const problem = new Error("The catalog is cut short");
    async function* broken() {
      yield* numbered(5000);
      throw problem;
    }
    await expect(warehouse.load("things", COLUMNS, broken())).rejects.toBe(problem);
    expect(await read(warehouse, "things")).toEqual(numbered(2));
  });

  it("creates a table from a query, and keeps it when its replacement fails", async () => {
    const { warehouse } = await subject();
    await warehouse.load("things", COLUMNS, numbered(9));
    const some = (sizes: number[]) => sql`SELECT * FROM ${table("things")} WHERE size IN ${integers(sizes)}`;
    await warehouse.create("chosen", some([]));
    expect(await read(warehouse, "chosen")).toEqual([]);
    await warehouse.create("chosen", some([0, 1]));
    await expect(warehouse.create("chosen", sql`SELECT colour FROM ${table("things")}`)).rejects.toThrow(/colour/);
    expect(await read(warehouse, "chosen")).toEqual(numbered(2));
  });

  it("never reads a value as SQL", async () => {
    const { warehouse } = await subject();
    const name = "x' OR '1'='1 `a.b.c` @p2 $1 ? {{projectId}}";
    await warehouse.load("things", COLUMNS, [...numbered(3), { name, size: 7 }]);
    const query = sql`SELECT * FROM ${table("things")} WHERE name = ${name} AND size > ${1} LIMIT ${5}`;
    expect(await collect(warehouse.query(query, row))).toEqual([{ name, size: 7 }]);
  });

  it("hashes a text as Node does", async () => {
    const { warehouse } = await subject();
    await warehouse.load("things", COLUMNS, [{ name: "ñandú/1.jpg", size: 1 }]);
    const query = sql`SELECT ${warehouse.dialect.sha256Hex(sql`${"7:"} || name`)} AS name, size FROM ${table("things")}`;
    expect(await collect(warehouse.query(query, row))).toEqual([{ name: sha256("7:ñandú/1.jpg"), size: 1 }]);
  });

  it("exports one ordered object of JSON Lines, and nothing for a query that fails", async () => {
    const { warehouse } = await subject();
    const folder = tempFolder();
    const rows = [...numbered(250), { name: null, size: 250 }];
    await warehouse.load("things", COLUMNS, rows);
    await warehouse.export(bySize("things"), `${folder}/all.jsonl`);
    expect(readFileSync(`${folder}/all.jsonl`, "utf8")).toBe(rows.map((one) => `${JSON.stringify(one)}\n`).join(""));
    await expect(warehouse.export(bySize("absent"), `${folder}/none.jsonl`)).rejects.toMatchObject({
      code: "not-found",
    });
    expect(existsSync(`${folder}/none.jsonl`)).toBe(false);
  });

  it("gives a long result of numbers by the column, with every digit", async () => {
    const { warehouse } = await subject();
    await warehouse.load("things", COLUMNS, numbered(2500));
    const query = sql`SELECT size, size / 7 - 100 AS part FROM ${table("things")} WHERE size >= ${1}`;
    const batches = await collect(warehouse.numbers(query, ["part", "size"]));
    const rows = batches.flatMap(([parts = [], sizes = []]) => [...sizes].map((size, at) => [size, parts[at]]));
    const expected = numbered(2500).map(({ size }) => [size, size / 7 - 100]);
    expect(rows.sort(([a = 0], [b = 0]) => a - b)).toEqual(expected.slice(1));
    expect(await collect(warehouse.numbers(sql`SELECT * FROM (${query}) WHERE size < 0`, ["size"]))).toEqual([]);
  });

  it("gives every cell of a user's table as text", async () => {
    const select = `SELECT ${CELLS.map(([literal], at) => `${literal} AS c${at}`).join(", ")}`;
    const { warehouse, database } = await subject({ photos: select });
    const opened = await warehouse.open(database);
    expect(opened.columns).toEqual(CELLS.map((_, at) => `c${at}`));
    expect(await collect(opened.rows())).toEqual([CELLS.map(([, text]) => text)]);
    expect((await warehouse.open(database, "photos")).version).toBe(opened.version);
  });

  it("opens a user's table by name, and refuses to guess", async () => {
    const { warehouse, database } = await subject({ photos: "FROM range(250)", sites: "SELECT 1 AS site" });
    const rows = await collect((await warehouse.open(database, "photos")).rows());
    expect(rows).toEqual(numbered(250).map(({ size }) => [String(size)]));
    const refusal = { kind: "input", code: "unknown-table" };
    await expect(warehouse.open(database)).rejects.toMatchObject(refusal);
    await expect(warehouse.open(database, "videos")).rejects.toMatchObject(refusal);
  });
});
