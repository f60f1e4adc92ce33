import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, it } from "vitest";
import { csvLines } from "../../shared/tables/index.js";
import { collect } from "./support.js";

const written = async (...table: Parameters<typeof csvLines>) => (await collect(csvLines(...table))).join("");

it("quotes what needs it", async () => {
  async function* rows() {
    yield ["a,b", 'say "hi"'];
    yield ["x\ny", "a;b"];
  }
  expect(await written(["id", "detail"], rows())).toBe('id,detail\n"a,b","say ""hi"""\n"x\ny","a;b"\n');
});

it("defuses formulas, and leaves negative numbers as numbers", async () => {
  const text = await written(["h"], [["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "-0.5"]]);
  expect(text).toBe("h\n'=1+1,'+A1,'-2+3,'@SUM(A1),' =1,-0.5\n");
});

it("keeps every row, and starts no cell with a formula, whichever separator a spreadsheet expects", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'=@a;,\t\r\n" '), minLength: 1, maxLength: 6 });
  const rows = fc.sample(fc.tuple(cell, cell), { seed: 1, numRuns: 1000 });
  const text = await written(["a", "b"], rows);
  const cells: string[][] = parse(text, { from: 2 });
  expect(cells.map((row) => row.map((one) => one.replaceAll("'", "")))).toEqual(rows);
  expect(cells.flat().filter((one) => /^\s*[=@]/.test(one))).toEqual([]);
  expect(text).not.toMatch(/[;\t\r\n]"?[=@]/);
});
