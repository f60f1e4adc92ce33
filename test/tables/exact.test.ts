import { expect, it } from "vitest";
import { ID_AND_NAME, read } from "./support.js";

const columns = { ...ID_AND_NAME, id: { ...ID_AND_NAME.id, exact: true } };

it("keeps an exact column's padding where it is quoted, and only there", async () => {
  const { values } = await read('id,name\n" a"," x "\n b ,y\n"=""007""",z\n"  ",w\n', { columns });
  expect(values).toEqual([
    [" a", "x"],
    ["b", "y"],
    ["007", "z"],
    ["", "w"],
  ]);
});

it("keeps an exact column's padding and Unicode form in JSON", async () => {
  const { values } = await read('{"id":"e\u0301 ","name":"e\u0301 "}\n', { columns });
  expect(values).toEqual([["e\u0301 ", "\u00e9"]]);
});

it("lets a strict test for a headerless table overrule a row that looks like the header", async () => {
  const options = { columns: { name: ID_AND_NAME.name }, headerless: () => ["id", "name"], headerlessFirst: true };
  expect((await read("1,cat\n2,title\n3,dog\n", options)).values).toEqual([["cat"], ["title"], ["dog"]]);
});

it("passes over cells beyond the last column when the table may be ragged", async () => {
  expect((await read("id,name\n1,cat,0,1,1\n", { ragged: true })).values).toEqual([["1", "cat"]]);
});
