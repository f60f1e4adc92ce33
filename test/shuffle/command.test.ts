import { createHash } from "node:crypto";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { run } from "../../dist/local/index.js";
import { expandAll } from "../../functions/shuffle/inputs/patterns.js";
import { FolderObjects } from "../../local/adapters/folders/index.js";
import { inspect } from "../../local/inspect.js";
import { collect } from "../../shared/collections/index.js";
import { encodeExample } from "../../shared/tfrecord/index.js";
import { trainyard } from "../cli/trainyard.js";
import { dataPath, describeWithData } from "../support/data.js";
import { tempFolder } from "../support/folders.js";
import { fileOf, flipped, recordsIn } from "../tfrecord/support.js";
import { Bench, example, examples, gzipped, inHashOrder } from "./support.js";

const sha = (bytes: Buffer): string => createHash("sha1").update(bytes).digest("hex");

it("the original script's command line works, and the config quotes it as it was typed", async () => {
  const folder = tempFolder({ "in/a-00000-of-00001.gz": gzipped(examples(5)), "b.gz": fileOf(examples(2, 9)) });
  const flags = [
    "--input_pattern_list=in/a-?????-of-00001.gz,./b.gz",
    "--output_pattern_prefix=out/t",
    "--runner=DirectRunner",
  ];
  const config = ["--output_dataset_config_pbtxt", "t.pbtxt", "--output_dataset_name", "HG001", "--workers", "1"];
  const { status, stdout } = await trainyard(folder, ["shuffle", ...flags, ...config]);
  expect([status, stdout]).toEqual([0, expect.stringContaining("Shuffled 7 records from 2 files into 1 shard")]);
  expect(readFileSync(join(folder, "t.pbtxt"), "utf8")).toContain(
    `# ${flags[0]}\n# ${flags[1]}\n#\n\nname: "HG001"\ntfrecord_path: "out/t-?????-of-?????.tfrecord.gz"\nnum_examples: 7\n`,
  );

  symlinkSync("out/t-00000-of-00001.tfrecord.gz", join(folder, "link"));
  const overlap = await trainyard(folder, ["shuffle", "link", "--output-pattern-prefix", "out/t", "--workers", "1"]);
  expect(overlap).toMatchObject({ status: 2, stderr: expect.stringContaining("which is an input") });
  const unquoted = await trainyard(folder, ["shuffle", "b.gz", "link", "--out", "o"]);
  expect(unquoted).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("b.gz, link\nPut quotes around a pattern"),
  });
  const beam = await trainyard(folder, ["shuffle", ...flags, "--direct_num_workers=0"]);
  expect(beam).toMatchObject({ status: 2, stderr: expect.stringContaining("Use --workers") });
});

it("the shards have the same bytes with one worker, and when three are killed after the sort and the run resumed", async () => {
  const cwd = tempFolder({
    "a.gz": gzipped(Array.from({ length: 3000 }, (_, id) => example(id, id % 3, id % 50 ? 900 : 40_000))),
  });
  const request = (out: string) => ({ pipeline: "shuffle" as const, inputPatternList: ["a.gz"], out, shards: 3 });
  const place = { cwd, home: join(cwd, "home") };
  const shards = (out: string): string[] =>
    readdirSync(join(cwd, out)).flatMap((name) =>
      name.endsWith(".gz") ? sha(readFileSync(join(cwd, out, name))) : [],
    );
  await run(request("one"), { ...place, workers: 1 });

  const stop = new AbortController();
  const killed = run(request("resumed"), {
    ...place,
    workers: 3,
    signal: stop.signal,
    onEvent: (event) =>
      event.type === "step" && event.name === "shuffle-plan-shards" && stop.abort(new Error("stopped")),
  });
  await expect(killed).rejects.toThrow("stopped");
  const resumes: boolean[] = [];
  await run(request("resumed"), {
    ...place,
    workers: 1,
    onEvent: (event) => event.type === "run" && resumes.push(event.resumed),
  });

  expect(resumes).toEqual([true]);
  expect(shards("one")).toHaveLength(3);
  expect(shards("resumed")).toEqual(shards("one"));
});

it("results may go in the input's own folder, where a repeat finds nothing changed", async () => {
  const cwd = tempFolder({
    "e-00000-of-00001.gz": gzipped(examples(5)),
    "e-00000-of-00001.gz.example_info.json": "{}",
  });
  const again = () =>
    run(
      { pipeline: "shuffle", inputPatternList: ["e*"], outputPatternPrefix: "train" },
      { cwd, home: join(cwd, ".home"), workers: 1 },
    );
  expect(await again()).toMatchObject({ reused: false, outputs: { exampleInfo: `${cwd}/example_info.json` } });
  expect(await again()).toMatchObject({ reused: true });
});

it("inspect counts, verifies and prints, and exits with 2 on damage", async () => {
  const record = encodeExample({
    label: { int64: [2n ** 60n] },
    x: { float: [0.1, Number.NaN] },
    t: { bytes: ["é", Buffer.alloc(99)] },
  });
  const cwd = tempFolder({ "a.gz": gzipped(["\u001b[2J", record]), "b.gz": flipped(fileOf(["one", "two"]), 13) });
  const { status, stdout, stderr } = await trainyard(cwd, ["inspect", "*.gz", "--show", "3"]);
  expect(status).toBe(2);
  expect(stdout).toMatch(/a.gz: 2 records.*\n {2}Record 1: not an Example, 4 bytes\n {4}0x1b5b324a\n/);
  expect(stdout).toMatch(
    /label +int64 +1152921504606846976\n +t +bytes x 2 +"é", 0x0{24}\.\.\. \(99 bytes\)\n +x +float x 2 +0.1, NaN\n/,
  );
  expect(stdout).toContain("3 records in 2 files. Damaged in 1 place.");
  expect(stderr).toContain("Record 1 of b.gz, at uncompressed offset 0, is corrupt");

  expect(await collect(inspect(["a.gz", "b.gz"], { cwd, skip: 2 }))).toMatchObject([
    { compression: "gzip", records: 2, unlabelled: 1, shown: [] },
    { compression: "none", records: 1, damaged: 1, shown: [{ record: 2, bytes: { text: "two" } }] },
  ]);
});

describeWithData("real files", () => {
  it.each([
    ["deepvariant", { records: 117, perClass: [{ records: 4 }, { records: 40 }, { records: 73 }] }],
    ["tfx", { records: 30_000, unlabelled: 30_000 }],
  ])("of %s come out as the same multiset of records", async (name, expected) => {
    const files = await expandAll(new FolderObjects(), [dataPath("tfrecords", name)]);
    const contents = files.map(({ uri }) => readFileSync(uri));
    const bench = await Bench.with(Object.fromEntries(contents.map((bytes, at) => [`/source/${at}.gz`, bytes])));
    const { counts } = await bench.run({ shards: 4 });
    const records = (await Promise.all(contents.map((bytes) => recordsIn(bytes)))).flat();
    expect((await bench.shards()).flat().map(sha)).toEqual(inHashOrder(records).map(sha));
    expect(counts).toMatchObject(expected);
  });

  it("of SequenceExamples are printed with their lists", async () => {
    const [file] = await collect(inspect([dataPath("tfrecords/tfx/tfrecord_sequence")]));
    expect(file).toMatchObject({
      records: 15_000,
      damaged: 0,
      shown: [{ kind: "SequenceExample", featureLists: { s: { count: 2 } } }],
    });
  });
});
