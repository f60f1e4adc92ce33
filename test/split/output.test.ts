import { describe, expect, it } from "vitest";
import { SPLITS } from "../../functions/split/encoders/encoder.js";
import { onDrop } from "../../functions/split/inbox.js";
import { missingFile } from "../../functions/split/source/files.js";
import { groupBy } from "../../shared/collections/index.js";
import { Bench, csv, failure, numbered, OUT, run, runTable, someFiles } from "./support.js";

describe("the written files", () => {
  it("hold each row once, in full batches, as the indexes and the manifest say", async () => {
    const { records, features, bench } = await run(someFiles(40), { batchSize: 3, exactShares: true });
    expect(numbered(40, (at) => String(features[`r${at}`]?.data?.bytes))).toEqual(
      numbered(40, (at) => `content ${at}`),
    );
    const manifest = await bench.manifest();
    const held = [...groupBy(records, ({ path }) => path)].map(([path, own]) => [path, own.map(({ id }) => id)]);
    expect(Object.fromEntries(manifest.files.map(({ path, ids }) => [path, ids]))).toEqual(Object.fromEntries(held));
    expect(manifest.files.map(({ records }) => records)).toEqual([...numbered(10, () => 3), 2, 3, 1, 3, 1]);
    expect(manifest.features).toMatchObject({
      id: { dtype: "string", kind: "fixed", shape: [] },
      data: { kind: "fixed" },
    });
    for (const split of SPLITS) {
      const listed = (await bench.rows(`${split}/index.csv`)).map((row) => row.track_id);
      expect(listed.sort()).toEqual(records.flatMap((record) => (record.split === split ? record.id : [])).sort());
    }
  });

  it("are the same bytes in any row order", async () => {
    const rows = numbered(60, (at) => `r${at},${at % 7 ? at : "n"},g${at % 25},${at % 3},${at === 9 ? "odd" : ""}`);
    const of = async (order: string[]) =>
      (await runTable("id,x,group,label,split", order, { batchSize: 4, columnTypes: ["x:int64"] })).bench.snapshot();
    expect(await of(rows.toReversed())).toEqual(await of(rows));
  });

  it("change their name when their content changes, and only then", async () => {
    const bench = await new Bench().put(someFiles(30));
    const before = (await bench.run({ batchSize: 2 })).records;
    await bench.put({ "files/4.bin": "content X" });
    const after = (await bench.run({ batchSize: 2 })).records;
    const gone = new Set(
      before.map(({ path }) => path).filter((path) => !after.some((record) => record.path === path)),
    );
    expect([...gone]).toEqual([before.find(({ id }) => id === "r4")?.path]);
  });

  it("keep awkward ids exactly, and keep them text in the report and dropped.csv", async () => {
    const ids = ["a,b", 'say "hi"', "two\nlines", "=SUM(1)", "007", "鳥", "__proto__"];
    const rows = [...ids, "=<img>"].map((id, at) =>
      JSON.stringify({ id, path: `files/${at}.bin`, label: "<b>x", split: "test" }),
    );
    const { bench } = await run({ ...someFiles(ids.length), "manifest.csv": rows.join("\n") });
    expect((await bench.rows("test/index.csv")).map((row) => row.track_id).sort()).toEqual(ids.sort());
    expect((await bench.rows("dropped.csv"))[0]?.id).toBe("'=<img>");
    expect(await bench.text("report.html")).not.toMatch(/<img>|<b>x/);
  });

  it("are described in the report, by split, label and group", async () => {
    const rows = ["a,1,cat,ann,train", "b,2,cat,ann,train", "c,3,dog,bo,test"];
    const { bench } = await runTable("id,x,label,group,split", rows);
    const text = (await bench.text("report.html")).replace(/<[^>]+>/g, " ").replace(/\s+/g, " ");
    for (const line of ["train 2 66.7% 1 1", "cat 2 – – dog – – 1", "ann 2 – – bo – – 1"]) expect(text).toContain(line);
  });
});

describe("a rerun", () => {
  it("does nothing when nothing has changed", async () => {
    const { bench } = await run(someFiles(5));
    expect((await bench.run()).reused).toBe(true);
  });

  it("leaves no stale or second record, whatever has changed", async () => {
    const { bench } = await run(someFiles(30), { batchSize: 2 });
    await bench.put({ "manifest.csv": someFiles(25)["manifest.csv"] ?? "" });
    const options = { batchSize: 7, splitSeed: 3, trainPercent: 0.5, validationPercent: 0.5 };
    await bench.run(options);
    expect(await bench.snapshot()).toEqual(await (await run(someFiles(25), options)).bench.snapshot());
  });

  it("keeps someone else's records, and warns that training would read them", async () => {
    const bench = await new Bench().put(someFiles(30));
    await bench.objects.write(`${OUT}/train/old.tfrecord`, "");
    expect((await bench.run()).warnings[0]).toContain(
      "1 TFRecord file that this run did not write: train/old.tfrecord",
    );
    expect(await bench.objects.stat(`${OUT}/train/old.tfrecord`)).toBeDefined();
  });

  it("with --timestamped keeps the earlier result, and repeats no unchanged one", async () => {
    const first = await run(someFiles(5), { timestamped: true });
    const second = await first.bench.run({ timestamped: true, splitSeed: 1 });
    const again = await first.bench.run({ timestamped: true });
    expect(first.outputs.train).toMatch(/^\/output\/records\/\d+\/train$/);
    expect(second.outputs.train).not.toBe(first.outputs.train);
    expect([again.reused, again.records]).toEqual([true, first.records]);
  });

  it("is refused where it would replace its own manifest", async () => {
    const bench = new Bench();
    await bench.objects.write(`${OUT}/manifest.json`, '[{"id":"a","x":1}]');
    const { error } = await bench.attempt({ manifest: `${OUT}/manifest.json`, encoder: "table", force: true });
    expect(error?.code).toBe("output-overlaps-source");
  });
});

describe("rows that cannot be used", () => {
  const bad = [
    "gone,nowhere.bin",
    "blank,",
    "empty,empty.bin",
    ",files/0.bin",
    "web,https://me:secret@example.org/a?key=1",
  ];
  const files = {
    ...someFiles(6),
    "empty.bin": "",
    "manifest.csv": `${someFiles(6)["manifest.csv"]}${bad.join("\n")}`,
  };

  it("are left out with their reasons, and the rest go on", async () => {
    const { counts, bench } = await run(files);
    expect(counts).toMatchObject({
      rows: 11,
      used: 6,
      leftOut: { missing: 2, "empty-file": 1, "missing-id": 1, unreadable: 1 },
    });
    expect((await bench.rows("dropped.csv")).map(({ id, reason }) => `${id}: ${reason}`)).toEqual([
      "blank: missing",
      "empty: empty-file",
      "gone: missing",
      "line 11: missing-id",
      "web: unreadable",
    ]);
    expect(await bench.text("dropped.csv")).not.toMatch(/secret|key=/);
  });

  it("fail the run above --max-loss, which leaves the earlier result as it was", async () => {
    const { bench } = await run(files);
    const before = await bench.snapshot();
    const { error } = await bench.attempt({ maxLoss: 0.4 });
    expect(error).toMatchObject({
      kind: "permanent",
      message: expect.stringMatching(/^5 of 11 rows .*45.5%.*2 missing/),
    });
    expect(await bench.snapshot()).toEqual(before);
    const list = /(\/state\/\S+) lists them/.exec(error?.fix ?? "")?.[1] ?? "";
    expect((await bench.objects.read(list)).toString()).toBe(await bench.text("dropped.csv"));
  });

  it.for([
    [200, 20, "no failure"],
    [200, 21, "21 of 200 rows cannot be used (10.5%, where --max-loss allows 10.0%)"],
    [30, 10, "no failure"],
    [30, 11, "11 of 30 rows cannot be used"],
    [9, 5, "where --max-loss allows 50.0%"],
  ] as const)("are by default a tenth, or ten of a small set: of %i, %i", async ([count, lost, message]) => {
    const rows = numbered(count, (at) => `r${at},${at < lost ? "gone" : "there"}`);
    expect(await failure({ "manifest.csv": csv("id,path", rows), there: "x" })).toContain(message);
  });

  it("are warned of with the splits and labels that they took", async () => {
    const rows = ["a,0,cat,train", "b,1,cat,train", "c,2,cat,val", "d,gone,owl,test", "e,empty,bat,test"];
    const { warnings } = await run({
      "manifest.csv": csv("id,path,label,split", rows),
      0: "0",
      1: "1",
      2: "2",
      empty: "",
    });
    expect(warnings).toEqual([
      '2 of 5 rows (40.0%) could not be used, including all of the test split and every row of 2 labels ("bat", "owl"). dropped.csv gives the reasons.',
    ]);
  });

  it("fail the run when none is left, whatever the limit", async () => {
    expect(await failure({ "manifest.csv": csv("id,path", ["a,gone"]) }, { maxLoss: 1 })).toMatch(
      /^permanent too-many-lost/,
    );
  });

  it("are taken in once their file is there", async () => {
    const { bench } = await run(files);
    expect((await (await bench.put({ "nowhere.bin": "found" })).run()).counts.used).toBe(7);
  });
});

describe("a manifest", () => {
  it("may have other names for its columns, Windows paths, and either form of an accent", async () => {
    const manifest = "Exported today\nTrack ID;File Name\na;files\\0.bin\nb;caf\u00e9.bin\n";
    const { features } = await run({ ...someFiles(1), "cafe\u0301.bin": "coffee", "manifest.csv": manifest });
    expect([features.a, features.b].map((one) => String(one?.data?.bytes))).toEqual(["content 0", "coffee"]);
  });

  it("keeps hostile text as text", async () => {
    const rows = ["<b>a,files/0.bin,<script>1,p", "=1+1,absent.bin,x,p"];
    const { warnings, bench } = await run({ ...someFiles(2), "manifest.csv": csv("id,path,label,$(patient)", rows) });
    expect(warnings.join()).toContain("--group-column '$(patient)'");
    expect(await bench.text("dropped.csv")).toMatch(/\n'=1\+1,missing,/);
    expect(await bench.text("report.html")).toMatch(/&(lt|#60);script/);
    expect(await bench.text("report.html")).not.toContain("<script>1");
  });

  it("is told when a path may be another computer's", () => {
    const advised = ["C:/a.wav", "//server/a.wav", "/a.wav"].map((path) => missingFile(path, "path").message);
    expect(advised.map((message) => message.includes("another computer"))).toEqual([true, true, false]);
  });

  it("goes to --out as to --destination, but not to both", async () => {
    expect((await run(someFiles(1), { destination: null, out: "/output/a" })).outputs.train).toBe("/output/a/train");
    expect(await failure(someFiles(1), { out: "/output/a" })).toContain("--out and --destination are both given");
  });

  it("is found in its folder, also through the original's flags", async () => {
    const options = { manifest: null, source: "/source", runner: "DirectRunner" };
    expect((await run({ ...someFiles(4), "notes.csv": "a,b" }, options)).counts.used).toBe(4);
  });
});

it("waits in the inbox for any file that a row could name, but not for a note", () => {
  const ignored = ["README.md", "LICENSE", "a.txt", "texts/a.md"].filter((path) => "ignore" in onDrop(path));
  expect(ignored).toEqual(["README.md", "LICENSE"]);
});
