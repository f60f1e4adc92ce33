/** The catalog readers on made-up and on damaged input. They read from memory, and nothing is fetched. */
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Timeline, timeMs } from "../../../functions/images/catalog/camtrap-dp/events.js";
import { openCatalog } from "../../../functions/images/catalog/index.js";
import { datasetNames } from "../../../functions/images/labels/dataset-names.js";
import { fitsPattern } from "../../../functions/images/labels/junk.js";
import { mergeLabels } from "../../../functions/images/labels/merge.js";
import { entryRows } from "../../../functions/images/sampling/entry-rows.js";
import { Addresses } from "../../../functions/images/sources/addresses.js";
import { catalogOptions } from "../../../functions/images/sources/open.js";
import { collect } from "../../../shared/collections/index.js";
import { MemoryObjects } from "../../simulation/memory-objects.js";
import { itSurvivesFuzzing } from "../../support/fuzz.js";
import { refusal, zip } from "../../tables/support.js";
import { requestWith } from "../support.js";
import { PACKAGE } from "./camtrap-package.js";
import { joined } from "./support.js";

type Files = Record<string, string | Uint8Array>;
const SEEDED = { seed: 1, numRuns: 60 };
const REQUEST = requestWith();

async function stored(files: Files) {
  const objects = new MemoryObjects();
  for (const [name, content] of Object.entries(files)) await objects.write(`/in/${name}`, content);
  return objects;
}

/** What the warehouse is given. */
async function rowsOf(files: Files, source = "/in/catalog", request = REQUEST) {
  const objects = await stored(files);
  const catalog = await openCatalog(objects, catalogOptions({ ...request, source }));
  const reading = { request, objects, addresses: new Addresses(catalog.folder, request), onProgress() {} };
  return collect(
    entryRows(
      catalog.entries(() => {}),
      reading,
    ),
  );
}

function cocoOf(rows: Array<{ file: string; label: string }>) {
  const labels = [...new Set(rows.map(({ label }) => label))];
  return {
    annotations: rows.map(({ label }, id) => ({ image_id: id, category_id: labels.indexOf(label) })).reverse(),
    images: rows.map(({ file }, id) => ({ id, file_name: file, seq_id: "s", location: 1 })),
    categories: labels.map((name, id) => ({ id: String(id), name })),
  };
}

describe("any labels and file names", () => {
  const word = fc
    .array(fc.constantFrom(..."aZ0é猫😀,;\"'=[]{}:#%&<>. "), { maxLength: 8 })
    .map((signs) => `x${signs.join("")}y`);
  const rows = fc.array(fc.record({ file: word.map((name) => `${name}.jpg`), label: word }), { minLength: 1 });
  type Rows = Array<{ file: string; label: string }>;

  it.each<[string, (rows: Rows) => Files]>([
    ["COCO", (all) => ({ catalog: JSON.stringify(cocoOf(all), null, all.length % 3) })],
    ["zipped COCO", (all) => ({ catalog: zip({ "a.json": JSON.stringify(cocoOf(all)) }) })],
    ["a CSV", (all) => ({ catalog: stringify(all, { header: true }) })],
    ["JSON Lines", (all) => ({ catalog: all.map((row) => JSON.stringify(row)).join("\n") })],
  ])("come back from %s", (_title, write) =>
    fc.assert(
      fc.asyncProperty(rows, async (all) => {
        const read = await joined(openCatalog(await stored(write(all)), { source: "/in/catalog" }));
        expect(read.rows.map(({ file, label }) => ({ file, label }))).toEqual(all);
      }),
      SEEDED,
    ),
  );

  it("get names in dataset.csv that obey Vertex AI's rule, and differ even where case does not count", () => {
    const label = fc.oneof(
      word,
      fc.constantFrom("con", "label", "a_b", "a b", "a-b", "A.B", "猫", "犬", "1", "label_1"),
    );
    const property = fc.property(fc.array(label), (labels) => {
      const spellings = [...new Set(labels)].map((spelling) => ({ spelling, mentions: 1 }));
      const names = mergeLabels(spellings, REQUEST).map(({ name }) => name.toLowerCase());
      expect(new Set(names).size).toBe(names.length);
      for (const name of datasetNames(labels).values()) expect(name).toMatch(/^[A-Za-z]\w{0,79}$/);
    });
    fc.assert(property, { ...SEEDED, numRuns: 200 });
  });

  it("fit a pattern just when they fit its regular expression", () => {
    const text = (signs: string) => fc.string({ unit: fc.constantFrom(...signs), maxLength: 6 });
    const property = fc.property(text("ab"), text("ab*"), (label, pattern) => {
      expect(fitsPattern(label, pattern)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(label));
    });
    fc.assert(property, { ...SEEDED, numRuns: 500 });
  });
});

describe("a Camtrap DP time", () => {
  it("is the same moment in every zone and spelling", () => {
    const spelling = fc.constantFrom("+01:30", "+0130", " +01:30", " +0130", "-05", "Z", " UTC", "");
    const seconds = fc.integer({ min: 0, max: 2e9 });
    const property = fc.property(seconds, spelling, fc.constantFrom("T", " "), (moment, zone, gap) => {
      const ahead = zone.includes("+") ? 5400 : zone === "-05" ? -18_000 : 0;
      const local = new Date((moment + ahead) * 1000).toISOString().slice(0, 19);
      expect(timeMs(local.replace("T", gap) + zone)).toBe(moment * 1000);
    });
    fc.assert(property, { ...SEEDED, numRuns: 200 });
  });

  it.each(["2020-05-30 10:00 PM", "2020-05-30 10:00:00 CEST", "2020-05-30"])("is not guessed from %s", (text) => {
    expect(timeMs(text)).toBeNaN();
  });

  it("finds the events that a search of them all finds", () => {
    const property = fc.property(fc.array(fc.tuple(fc.nat(20), fc.nat(10))), fc.nat(30), (spans, ms) => {
      const events = spans.map(([startMs, length], at) => ({
        id: `${at}`,
        label: "",
        startMs,
        endMs: startMs + length,
      }));
      const spanning = events.filter(({ startMs, endMs }) => startMs <= ms && ms <= endMs);
      expect(new Set(new Timeline(events).at(ms))).toEqual(new Set(spanning));
    });
    fc.assert(property, { ...SEEDED, numRuns: 200 });
  });
});

describe("a table's cells", () => {
  it.each(["NA", "NaN", "NULL", "#N/A", "None"])("name no sequence, location or split with %s", async (missing) => {
    const catalog = `file,label,seq_id,site,split\na.jpg,fox,${missing},${missing},${missing}\nb.jpg,fox,s,Nan,test`;
    expect(await rowsOf({ catalog })).toMatchObject([
      { sequence: null, location: null, given: null },
      { sequence: "s", location: "Nan", given: 1 },
    ]);
  });

  it("name no class with R's or pandas's missing value", () => {
    const spellings = ["NA", "NaN", "<NA>", "NULL", "Nasua"].map((spelling) => ({ spelling, mentions: 1 }));
    expect(mergeLabels(spellings, REQUEST).filter(({ ruledOut }) => !ruledOut)).toMatchObject([{ label: "Nasua" }]);
  });

  it.each([
    ["file:///in/a%20b.jpg", "a b.jpg"],
    ["file:/in/100%.jpg", "100%.jpg"],
    ["file://localhost/in/a.jpg", "a.jpg"],
    ["file:///C:/a.jpg", "C:/a.jpg"],
    ["file://server/share/a.jpg", "//server/share/a.jpg"],
  ])("name a path with %s", async (url, id) => {
    expect(await rowsOf({ catalog: `file,label\n${url},fox` })).toMatchObject([{ id }]);
  });

  it("are not searched for splits under --split-column none", async () => {
    const catalog = "file,label,set,set\na.jpg,fox,1,2";
    expect(await rowsOf({ catalog }, "/in/catalog", requestWith({ splitColumn: "none" }))).toMatchObject([
      { id: "a.jpg", given: null },
    ]);
  });

  it.each([
    ["label", `a.jpg,${"x".repeat(1001)}`, /label "x+…" is over 1,000 characters/],
    ["file name", `${"x".repeat(8193)},fox`, /file "x+…" is over 8,192 characters/],
  ])("are refused when a %s is past its limit", async (_title, row, message) => {
    expect(await refusal(rowsOf({ catalog: `file,label\n${row}` }))).toMatch(message);
  });
});

describe("damaged catalogs", () => {
  const coco = JSON.stringify(cocoOf(["fox", "é"].map((label) => ({ file: `a/${label}.jpg`, label }))));
  const tokens = [
    '"images":',
    '"id":',
    '"name":',
    '"path":',
    '{"toString":1}',
    "[]",
    "{}",
    "NA",
    "../",
    "http://",
    "%",
  ];
  const quick = 100;

  itSurvivesFuzzing("COCO", { samples: () => [coco], parse: (catalog) => rowsOf({ catalog }), tokens, quick });

  itSurvivesFuzzing("a table of images", {
    samples: () => ["file,label,split,site\na.jpg,fox,train,1\nb\\c.jpg,é,val,2\n", "test,a.jpg,fox\n,b.png,owl\n"],
    parse: (catalog) => rowsOf({ catalog }),
    tokens,
    quick,
  });

  itSurvivesFuzzing("a zipped catalog", {
    samples: () => [zip({ "a.json": coco }), zip(PACKAGE)],
    parse: (catalog) => rowsOf({ catalog }),
    quick,
  });

  for (const [name, text] of Object.entries(PACKAGE)) {
    itSurvivesFuzzing(`Camtrap DP's ${name}`, {
      samples: () => [text],
      parse: (bytes) => rowsOf({ ...PACKAGE, [name]: bytes }, "/in"),
      tokens,
      quick: 40,
    });
  }
});
