import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { jsonParts, type Text } from "../../shared/tables/index.js";
import { collect, read, refusal } from "./support.js";

describe("JSON records", () => {
  const lines = ['{"id": 12345678901234567890, "name": "NaN: 12345678901234567890"}', '{"Name": NaN, "ID": "007"}'];

  it.each<[string, string | Buffer]>([
    ["lines", lines.join("\n")],
    ["lines with a mark, blanks and Windows line ends", `\ufeff${lines.join("\r\n\r\n")}\r\n`],
    ["gzipped lines", gzipSync(lines.join("\n"))],
    ["an array", `[\n${lines.join(",\n")}\n]`],
  ])("keeps every digit and reads NaN as empty in %s", async (_title, content) => {
    expect((await read(content, { chunkBytes: 3 })).values).toEqual([
      ["12345678901234567890", "NaN: 12345678901234567890"],
      ["007", ""],
    ]);
  });

  it("reads a lone record", async () => {
    expect((await read('{"id":1,"name":true}\n')).values).toEqual([["1", "true"]]);
  });

  it("reads a first record that is longer than the usual start", async () => {
    const long = `{"blob":["${"x".repeat(300_000)}"],"id":1,"name":"a"}\n`;
    expect((await read(long + long)).values).toEqual([
      ["1", "a"],
      ["1", "a"],
    ]);
  });

  it("reads records that each have a key of their own", async () => {
    const records = Array.from({ length: 8000 }, (_, at) => `{"id":${at},"name":"a","k${at}":1}\n`);
    expect((await read(records.join(""))).values.at(-1)).toEqual(["7999", "a"]);
  });

  const deep = `{"id":1,"name":${"[".repeat(20_000)}${"]".repeat(20_000)}}`;
  it.each([
    ["deep lists in a line", () => `${lines[0]}\n${deep}`, /invalid-json: .*line 2.*nested over 200/],
    ["deep lists in an array", () => `[${deep}]`, /json-too-large: .*entry 1.*nested over 200/],
    ["an open string full of quotes", () => `${lines[0]}\n{"id":"${'\\"'.repeat(5e5)}`, /invalid-json: .*line 2/],
  ])("refuses %s", async (_title, content, message) => expect(await refusal(read(content()))).toMatch(message));

  it("says when a field first appears too late to be a column", async () => {
    const { notes } = await read(`${'{"id":1,"name":"a"}\n'.repeat(20_000)}{"id":2,"name":"b","size":3}`);
    expect(notes).toEqual([expect.stringMatching(/"size".* 20001/)]);
  });

  it.each([
    [`${lines[0]}\n${lines[1]}\n\n{"id": 3, "na`, /invalid-json: .*line 4/],
    [`${lines[0]}\n${lines[1]}\n[1]`, /not-a-table: .*line 3/],
    ['{"id": [1, 2], "name": ["a", "b"]}', /not-a-table: .*single JSON object/],
  ])("refuses %j", async (content, message) => expect(await refusal(read(content))).toMatch(message));
});

describe("the top-level arrays of a document", () => {
  async function arrays(document: string, size: number) {
    const text: Text = {
      name: "doc",
      start: document,
      whole: true,
      async *chunks() {
        for (let at = 0; at < document.length; at += size) yield document.slice(at, at + size);
      },
    };
    const found = new Map<string, unknown[]>();
    for (const { key, items } of await collect(jsonParts(text, () => {})))
      found.set(key, [...(found.get(key) ?? []), ...items]);
    return found;
  }

  it("are what JSON.parse finds, wherever the chunks fall", async () => {
    const awkward = fc.string({ unit: fc.constantFrom(...'a"\\[]{},: ') });
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        awkward,
        fc.integer(),
        fc.array(tie("value")),
        fc.dictionary(awkward, tie("value")),
      ),
    }));
    const property = fc.asyncProperty(
      fc.dictionary(awkward, fc.oneof(fc.array(value), value), { maxKeys: 4 }),
      fc.integer({ min: 1, max: 40 }),
      fc.constantFrom(0, 1),
      async (document, size, indent) => {
        const text = JSON.stringify(document, null, indent);
        const expected = Object.entries(JSON.parse(text)).map(([key, each]) => [key, Array.isArray(each) ? each : []]);
        expect([...(await arrays(text, size))]).toEqual(expected);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("may follow a comment, end in a comma and hold Python's Infinity", async () => {
    const found = await arrays('// "draft [2}\n{"a": [-Infinity, {"b": 1,},],}', 5);
    expect([...found]).toEqual([["a", [null, { b: 1 }]]]);
  });

  it.each([
    ['{"a": [1, 2, {"b"', /stops short, at entry 3 of "a"/],
    ['{"a": [1, {"b": 1 "c": 2}]}', /entry 2 of "a".*"b": 1 "c"/],
    ["{'a': [1]}", /not a key in double quotes/],
    ['{"a": [1]} {"a": [2]}', /second document/],
  ])("are refused in %s", async (document, message) => expect(await refusal(arrays(document, 4))).toMatch(message));
});
