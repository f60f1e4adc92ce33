import { describe, expect, it } from "vitest";
import { findInputs } from "../../functions/shuffle/prepare.js";
import { shuffleRequest } from "../../functions/shuffle/request.js";
import { Bench, CONFIG, examples, gzipped, info, REQUEST } from "./support.js";

const SOURCE = { "/source/a": gzipped(examples(30)), "/source/a.example_info.json": info([8, 8, 2]) };
const OTHER = { "/source/other/a": gzipped(examples(9)), "/source/other/a.example_info.json": info([8, 8, 3]) };
const names = async (bench: Bench): Promise<string[]> => Object.keys(await bench.output());

describe("example_info.json", () => {
  it("replaces a stale one, and goes when the new input has none", async () => {
    const bench = await Bench.with({
      ...SOURCE,
      "/source/bare/a": gzipped(["x"]),
      "/output/example_info.json": info([1]),
    });
    expect((await bench.run()).warnings).toEqual([expect.stringContaining("was replaced")]);
    expect(String((await bench.output())["example_info.json"])).toBe(info([8, 8, 2]));
    expect((await bench.run({ ...CONFIG, inputPatternList: "/source/bare" })).warnings.join()).toContain(
      "No example_info.json",
    );
    expect(await names(bench)).not.toContain("example_info.json");
  });

  it("stays the user's when theirs was already right", async () => {
    const bench = await Bench.with({
      ...SOURCE,
      "/source/bare/a": gzipped(["x"]),
      "/output/example_info.json": info([8, 8, 2]),
    });
    await bench.run();
    await bench.run({ inputPatternList: "/source/bare" });
    expect(await names(bench)).toContain("example_info.json");
  });

  it("is left to another program's shards, for as long as they are there", async () => {
    const [shard, theirs] = ["/output/old-00000-of-00001.tfrecord.gz", info([8, 8, 2], "1.4.0")];
    const bench = await Bench.with({ ...SOURCE, ...OTHER, [shard]: "theirs", "/output/example_info.json": theirs });
    const other = { inputPatternList: "/source/other" };
    expect(await bench.refusal(other)).toMatchObject({
      code: "mixed-examples",
      fix: expect.stringContaining("delete old-?????-of-?????.tfrecord.gz"),
    });
    await bench.run();
    expect(String((await bench.output())["example_info.json"])).toBe(theirs);
    await bench.world.objects.delete(shard);
    await bench.run(other);
    expect(String((await bench.output())["example_info.json"])).toBe(info([8, 8, 3]));
  });

  it("changes once the other prefix's shards have been deleted", async () => {
    const bench = await Bench.with({ ...SOURCE, ...OTHER });
    await bench.run();
    await bench.run({ outputPatternPrefix: "/output/validation" });
    await bench.world.objects.delete("/output/validation-00000-of-00001.tfrecord.gz");
    await bench.world.run({ ...REQUEST, inputPatternList: "/source/other" });
    expect(String((await bench.output())["example_info.json"])).toBe(info([8, 8, 3]));
  });

  it("counts as the first side file when the user put it beside inputs in the output folder", async () => {
    const bench = await Bench.with({ ...SOURCE, "/output/b": "", "/output/example_info.json": info([1]) });
    const request = shuffleRequest.parse({ ...REQUEST, inputPatternList: ["/source/a", "/output/b"] });
    const sides = async () => (await findInputs(bench.world.objects, request)).infos.map(({ uri }) => uri);
    expect(await sides()).toEqual(["/output/example_info.json", "/source/a.example_info.json"]);
    await bench.run();
    expect(await sides()).toEqual(["/source/a.example_info.json"]);
  });

  it("is shared by the prefixes in one folder, which must agree", async () => {
    const bench = await Bench.with({
      ...SOURCE,
      ...OTHER,
      "/source/new/a": gzipped(["x"]),
      "/source/new/example_info.json": info([8, 8, 2], "1.10.0"),
    });
    await bench.run();
    const validation = { outputPatternPrefix: "/output/validation" };
    expect(await bench.refusal({ ...validation, inputPatternList: "/source/other" })).toMatchObject({
      code: "mixed-examples",
    });
    const { outputs } = await bench.run({ ...validation, inputPatternList: "/source/new" });
    expect(outputs).toMatchObject({
      report: "/output/validation.report.html",
      exampleInfo: "/output/example_info.json",
    });
    expect((await bench.run()).reused).toBe(true);
  });
});
