import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { csv, failure, numbered, run, runTable, someFiles } from "./support.js";

const plain = (count: number) => numbered(count, (at) => `r${at},${at}`);
const grouped = (count: number, size: number) => numbered(count, (at) => `r${at},${at},g${Math.floor(at / size)}`);
const sizes = ({ counts }: Awaited<ReturnType<typeof run>>) => [counts.train, counts.validation, counts.test];

describe("hashed splits", () => {
  it("follow the documented rule, so that they never change between versions", async () => {
    const { splits } = await runTable("id,x", plain(300), { splitSeed: 7 });
    const expected = numbered(300, (at) => {
      const place = createHash("sha256").update(`7:r${at}`).digest().readUIntBE(0, 6) / 2 ** 48;
      return [`r${at}`, place < 0.8 ? "train" : place < 0.9 ? "validation" : "test"];
    });
    expect(splits).toEqual(Object.fromEntries(expected));
  });

  it("move no row when rows are added, with or without groups", async () => {
    const rows = (count: number) => grouped(count, 3).map((row, at) => (at % 2 ? row : row.replace(/g\d+/, "")));
    const [before, after] = [await runTable("id,x,group", rows(200)), await runTable("id,x,group", rows(500))];
    expect(after.splits).toMatchObject(before.splits);
  });

  it("keep each group in one split", async () => {
    const { splits, counts } = await runTable("id,x,patient", grouped(400, 4), { groupColumn: "patient" });
    for (let at = 0; at < 400; at++) expect(splits[`r${at}`]).toBe(splits[`r${at - (at % 4)}`]);
    expect(Object.values(counts.sizes).map(({ groups }) => groups * 4)).toEqual([
      counts.train,
      counts.validation,
      counts.test,
    ]);
    expect(Math.min(counts.validation, counts.test)).toBeGreaterThan(0);
  });

  it.for([
    [{ trainPercent: 0.7, validationPercent: 0.3 }, "test"],
    [{ trainPercent: 0.7, validationPercent: 0 }, "validation"],
  ] as const)("may be two-way: %o leaves %s with only its header, and no warning", async ([shares, empty]) => {
    const { counts, warnings, bench } = await runTable("id,x", plain(200), shares);
    expect([counts[empty], warnings, await bench.text(`${empty}/index.csv`)]).toEqual([0, [], "track_id\n"]);
  });

  it("warn of a wanted split that is empty", async () => {
    const { warnings } = await runTable("id,x,group", grouped(6, 6));
    expect(warnings.join()).toMatch(/split is empty, though its share is 10.0%: among 1 group.*--exact-shares/);
  });
});

describe("groups", () => {
  it("are one whatever their case, also where given splits divide them", async () => {
    const { splits } = await runTable(
      "id,x,group",
      numbered(100, (at) => `r${at},${at},${at % 2 ? "Ann" : "ann"}${at >> 1}`),
    );
    for (let at = 0; at < 100; at += 2) expect(splits[`r${at + 1}`]).toBe(splits[`r${at}`]);
    const { warnings } = await runTable("id,x,group,split", ["a,1,Ann,test", "b,2,ann,train", "c,3,Bo,val"]);
    expect(warnings).toEqual([expect.stringContaining('divide 1 group, such as "Ann"')]);
  });

  it("are suggested where a column looks like one, unless the user has chosen", async () => {
    const of = async (options = {}) => (await runTable("id,x,Patient ID", grouped(200, 2), options)).warnings;
    expect(await of()).toEqual([expect.stringContaining("add --group-column 'Patient ID'")]);
    expect([await of({ groupColumn: "none" }), await of({ groupColumn: "patient_id" })]).toEqual([[], []]);
  });

  it("are warned of where some rows have none", async () => {
    const { warnings } = await runTable("id,x,group", [...grouped(200, 2), "y,-1,", "z,-2,"]);
    expect(warnings).toEqual([expect.stringContaining('"group" is empty in 2 rows')]);
  });

  it("are warned of where a large one swells a held-out split", async () => {
    const rows = [...grouped(100, 1), ...numbered(100, (at) => `n${at},-${at + 1},NA`)];
    const seed = numbered(99, (at) => at).find(
      (at) => createHash("sha256").update(`${at}:group:na`).digest("hex") > "f",
    );
    const { warnings } = await runTable("id,x,group", rows, { splitSeed: seed ?? 0 });
    expect(warnings).toEqual([expect.stringMatching(/^The test split has 5\d\.\d% .* "NA", has 100 rows/)]);
  });
});

describe("given splits", () => {
  it("are warned of where two words are merged into one split", async () => {
    const { warnings } = await runTable("id,x,split", ["a,1,Train", "b,2,train", "c,3,eval", "d,4,test", "e,5,val"]);
    expect(warnings).toEqual(['The given splits "eval", "test" were merged into test.']);
  });

  it("are read in the usual spellings, and an unknown one leaves its row out", async () => {
    const words = ["training", "TRAIN", "val", "Valid", "dev", "validation", "test", "testing", "omitted"];
    const { splits, bench } = await runTable(
      "id,x,split",
      words.map((word, at) => `${word}!,${at},${word}`),
    );
    expect(words.map((word) => splits[`${word}!`])).toEqual([
      ...["train", "train", "validation", "validation", "validation", "validation", "test", "test"],
      undefined,
    ]);
    expect(await bench.rows("dropped.csv")).toMatchObject([{ id: "omitted!", reason: "unknown-split" }]);
  });

  it("are honoured where they divide a group, with a warning", async () => {
    const { splits, warnings, counts } = await runTable("id,x,group,split", [
      "a,1,g,test",
      "b,2,g,train",
      "c,3,g,",
      "d,4,h,val",
    ]);
    expect(splits).toEqual({ a: "test", b: "train", c: "train", d: "validation" });
    expect([counts.dividedGroups, warnings]).toEqual([1, [expect.stringContaining('divide 1 group, such as "g"')]]);
  });

  it("lead the rest of their group, even from a row whose file is missing", async () => {
    const rows = numbered(20, (at) => `r${at},files/${at}.bin,g,`);
    const { counts } = await run({
      ...someFiles(20),
      "manifest.csv": csv("id,path,group,split", [...rows, "z,gone,g,dev"]),
    });
    expect(counts).toMatchObject({ validation: 20, leftOut: { missing: 1 } });
  });

  it("can be ignored", async () => {
    const rows = plain(100).map((row) => `${row},test`);
    const { splits } = await runTable("id,x,split", rows, { splitColumn: "none" });
    expect(splits).toEqual((await runTable("id,x", plain(100))).splits);
  });
});

describe("exact shares", () => {
  it.for([
    [360, {}, [288, 36, 36]],
    [103, {}, [83, 10, 10]],
    [10, { trainPercent: 0.1, validationPercent: 0.2 }, [1, 2, 7]],
    [3, {}, [1, 1, 1]],
    [5, { trainPercent: 0.8, validationPercent: 0.2 }, [4, 1, 0]],
  ] as const)("deal %i rows with %o as %j", async ([count, shares, expected]) => {
    expect(sizes(await runTable("id,x", plain(count), { exactShares: true, ...shares }))).toEqual(expected);
  });

  it("deal whole groups, and leave no wanted split empty", async () => {
    expect(sizes(await runTable("id,x,group", grouped(60, 10), { exactShares: true }))).toEqual([40, 10, 10]);
  });

  it("count the given splits towards the shares", async () => {
    const rows = plain(20).map((row, at) => `${row},${at < 2 ? "test" : ""}`);
    expect(sizes(await runTable("id,x,split", rows, { exactShares: true }))).toEqual([16, 2, 2]);
  });
});

describe("identical content", () => {
  it("is reported where it is in two splits, and not where it is twice in one", async () => {
    const manifest = csv("id,path,split", ["a,1,train", "b,2,test", "c,3,train", "d,4,val", "e,5,val"]);
    const { warnings, counts, bench } = await run({ "manifest.csv": manifest, 1: "x", 2: "x", 3: "x", 4: "y", 5: "y" });
    expect([counts.identicalContents, warnings]).toEqual([1, [expect.stringContaining('"a" (train) and "b" (test)')]]);
    const content = createHash("sha256").update("x").digest("hex").slice(0, 32);
    expect(await bench.text("identical.csv")).toBe(
      csv(
        "id,split,content",
        ["b,test", "a,train", "c,train"].map((row) => `${row},${content}`),
      ),
    );
  });

  it("is found among a table's rows, whatever their groups", async () => {
    const { counts } = await runTable("id,x,y,group,split", ["a,1,2,g,train", "b,1,2,h,test", "c,2,1,i,val"]);
    expect(counts.identicalContents).toBe(1);
  });

  it("is judged by a table's written columns, even where one has the group's value", async () => {
    const rows = ["a,1,2,first,1,train", "b,1,2,second,7,test", "c,2,1,first,8,val"];
    const { bench } = await runTable("id,x,y,remark,group,split", rows, { columnTypes: ["remark:skip"] });
    expect((await bench.rows("identical.csv")).map(({ id }) => id)).toEqual(["b", "a"]);
  });
});

describe("bad input", () => {
  it("names repeated ids, also when one of the rows has no file", async () => {
    const files = {
      ...someFiles(3),
      "manifest.csv": csv("id,path", ["a,files/0.bin", "b,files/1.bin", "a,gone", "b,files/2.bin"]),
    };
    expect(await failure(files)).toMatch(/^input repeated-id: .* repeats 2 ids: "a", "b"/);
  });

  it.for([
    [{ trainPercent: 0.95 }, /come to 105.0% .* With --validation-percent 0.05 there is no test split/],
    [{ trainPercent: -0.1 }, /must be at least 0/],
    [{ trainPercent: 80 }, /For 80%, give 0.8/],
    [{ encoder: null }, /--encoder is missing.*looks like one for --encoder bytes/],
    [{ encoder: "byte" }, /There is no encoder "byte". Give bytes/],
    [{ maxSide: 100 }, /--max-side is for the image encoder, not bytes/],
    [{ dataset: "guitarset", encoder: null, groupColumn: "player" }, /--group-column is for a manifest/],
    [{ runner: "DataflowRunner" }, /does not use Beam/],
    [{ manifest: "/source/absent.csv" }, /neither a file nor a folder with a manifest/],
    [{ pathColumn: "where" }, /has no column "where"/],
  ] as const)("refuses %o", async ([options, message]) => {
    expect(await failure(someFiles(3), options)).toMatch(new RegExp(`^input .*${message.source}`));
  });

  it("refuses a manifest with no rows, or with nothing to call them by", async () => {
    expect(await failure({ "manifest.csv": "id,path\n" })).toMatch(/^input no-rows/);
    expect(await failure({ "manifest.csv": "a,b\n1,2\n" }, { encoder: "table" })).toMatch(
      /^input missing-column.*--id-column/,
    );
  });
});
