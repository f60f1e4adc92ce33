import { readFileSync } from "node:fs";
import { DuckDBInstance } from "@duckdb/node-api";
import { afterAll, expect, it } from "vitest";
import { tempFolder } from "../support/folders.js";
import { itSurvivesFuzzing } from "../support/fuzz.js";
import { read, readPath, refusal } from "./support.js";

const settings = { autoinstall_known_extensions: "false", autoload_known_extensions: "false", threads: "1" };
const instance = await DuckDBInstance.create(":memory:", settings);
const connection = await instance.connect();
afterAll(() => {
  connection.closeSync();
  instance.closeSync();
});

async function parquet(query: string, options = "") {
  const path = `${tempFolder()}/table`;
  await connection.run(`COPY (${query}) TO '${path}' (FORMAT parquet ${options})`);
  return path;
}

const numbered = (count: number) =>
  `SELECT 'n' || (i % 7) AS "Name", i * 2 AS other, i AS id FROM range(${count}) t(i)`;

it.each([
  ["snappy", 4096, 10_000],
  ["zstd", 4096, 10_000],
  ["gzip", 4096, 10_000],
  ["snappy", 140_000, 150_000],
])("reads %s row groups of %i rows in order", async (codec, groupRows, count) => {
  const { rows, table } = await readPath(
    await parquet(numbered(count), `, COMPRESSION ${codec}, ROW_GROUP_SIZE ${groupRows}`),
  );
  expect(rows).toHaveLength(count);
  expect(
    rows.find(({ line, cells }, i) => line !== i + 1 || cells.id !== `${i}` || cells.name !== `n${i % 7}`),
  ).toBeUndefined();
  expect(rows.slice(-1).map((row) => table.where(row))).toEqual([`row ${count}`]);
});

it.each([
  ["' 007'", "007"],
  ["18446744073709551615::UBIGINT", "18446744073709551615"],
  ["-9007199254740993::BIGINT", "-9007199254740993"],
  ["12345678901234567890123::DECIMAL(38, 9)", "12345678901234567890123"],
  ["-1234567890123456789.5::DECIMAL(25, 2)", "-1234567890123456789.5"],
  ["-0.05::DECIMAL(4, 2)", "-0.05"],
  ["0.1::FLOAT", "0.1"],
  ["'NaN'::DOUBLE", ""],
  ["NULL::VARCHAR", ""],
  ["'é'::VARCHAR", "é"],
  ["'abc'::BLOB", "abc"],
  ["unhex('ff00fe')", "ff00fe"],
  ["12345678901234567890::DOUBLE", "1.2345678901234567e+19"],
  ["TIMESTAMP '2020-05-30 04:57:37'", "2020-05-30T04:57:37.000Z"],
  ["[1, 2]::BIGINT[]", '["1","2"]'],
])("gives %s exactly", async (expression, cell) => {
  expect((await readPath(await parquet(`SELECT 1 AS id, ${expression} AS name`))).values).toEqual([["1", cell]]);
});

it("reads a table without rows", async () => {
  expect((await readPath(await parquet(numbered(0)))).values).toEqual([]);
});

it("does not take a structure for a cell", async () => {
  const path = await parquet("SELECT 1 AS id, {'bytes': 'x'} AS name");
  expect(await refusal(readPath(path))).toMatch(/missing-column: .*"name \(nested\)"/);
});

it("says that a cut file is damaged", async () => {
  expect(await refusal(read(readFileSync(await parquet(numbered(100))).subarray(0, 300)))).toMatch(/damaged-file/);
});

itSurvivesFuzzing("Parquet", {
  async samples() {
    const queries = [numbered(20), "SELECT 1.5::DECIMAL(25, 2) AS id, ['a', NULL] AS name"];
    const files = [];
    for (const query of queries) files.push(readFileSync(await parquet(query, ", COMPRESSION uncompressed")));
    return files;
  },
  parse: (bytes) => read(bytes),
  quick: 100,
});
