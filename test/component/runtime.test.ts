import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parseArguments, UsageError } from "../../functions/component/runtime/arguments.js";
import { writeResults } from "../../functions/component/runtime/files.js";
import { compiled, runProgram, signatureOf } from "./support.js";

const signatures = new Map<string, ReturnType<typeof signatureOf>>();

async function parse(parameters: string, ...words: string[]) {
  const signature = signatures.get(parameters) ?? signatureOf(`export default (${parameters}): void => {};`);
  signatures.set(parameters, signature);
  const call = parseArguments(await signature, words);
  return call === "help" ? call : call.args;
}

describe("arguments", () => {
  it.each<[string, string, unknown]>([
    ...["1.10", "0x10", "false", "", "-x", "--help", "--a", " a=b\n"].map((text): [string, string, string] => [
      "string",
      text,
      text,
    ]),
    ["boolean", "false", false],
    ["boolean", "False", false],
    ["boolean", "True", true],
    ["number", "-1.5e3", -1500],
    ["Integer", "-7", -7],
    ["Integer", "9007199254740991", 2 ** 53 - 1],
    ["bigint", "9007199254740993", 9007199254740993n],
    ['"1" | "2"', "1", "1"],
    ["1 | 2.5", "1.0", 1],
    ["Integer[]", "[1, 2.0]", [1, 2]],
    ["{ k?: string | null }", '{"k": null}', { k: null }],
  ])("%s takes %j", async (type, text, value) => {
    expect(await parse(`a: ${type}`, "--a", text)).toEqual([value]);
    expect(await parse(`a: ${type}`, `--a=${text}`)).toEqual([value]);
  });

  it.each([
    ["boolean", "maybe", '--a must be true or false, not "maybe"'],
    ["boolean", "", "true or false"],
    ["Integer", "3.9", '--a must be a whole number, not "3.9"'],
    ["Integer", "1e3", "whole number"],
    ["Integer", "9007199254740993", "would lose digits"],
    ...["", " ", "0x10", "1,5", "NaN", "Infinity", "1e999", "2px"].map((text) => ["number", text, "must be a number"]),
    ['"on" | "off"', "ON", 'must be one of "off", "on", not "ON"'],
    ["string[]", "a,b", "must be a JSON list, written like"],
    ["string[]", '["a", 1]', "--a[1] must be text, not 1"],
    ["[number, number]", "[1]", "a JSON list of 2"],
    ["{ k: number }", "{}", "--a.k is missing"],
    ["{ k?: number }", '{"K": 1}', '--a has no key "K", only k'],
    ["Record<string, Integer>", '{"k": 0.5}', "--a.k must be a whole number"],
    ["Record<string, unknown>", "[]", "must be a JSON object"],
  ])("%s refuses %j", async (type, text, message) => {
    const parsing = parse(`a: ${type}`, "--a", text);

    await expect(parsing).rejects.toThrow(UsageError);
    await expect(parsing).rejects.toThrow(message);
  });

  it.each(["--max-count", "--max_count", "--maxCount"])("may be spelled %s", async (flag) => {
    expect(await parse("maxCount: number", flag, "2")).toEqual([2]);
  });

  it.each([
    [[], "--a, --b are missing"],
    [["--a", "1", "--a", "2"], "--a is given twice"],
    [["--c", "1"], "--c is not an option. The options are --a, --b"],
    [["1"], '"1" follows no option'],
    [["--b", "1", "--a"], "--a needs a value"],
  ])("%j is refused", async (words, message) => {
    await expect(parse("a: string, b: string", ...words)).rejects.toThrow(message);
  });

  it("leaves what is not given to the function's defaults, or as null where it takes only that", async () => {
    const parameters = "a = 1, b: string | null, { c, d }: { c?: number; d?: boolean }";

    expect(await parse(parameters, "--d")).toStrictEqual([undefined, null, { d: true }]);
  });
});

describe("results", () => {
  const write = async (type: string, value: unknown) =>
    writeResults(
      await signatureOf(`export default (): ${type} => { throw 1; };`),
      { args: [], given: new Map() },
      value,
    );

  it.each<[string, unknown, string]>([
    ["string", ' "a"\n', ' "a"\n'],
    ["boolean", false, "false"],
    ["number", 0.1, "0.1"],
    ["bigint", 2n ** 62n, "4611686018427387904"],
    ["string[]", ["a"], '["a"]'],
    ["{ a: string; b: bigint }", { a: "1", b: 1n, extra: 0 }, '{"a":"1","b":1}'],
  ])("of type %s are written as Kubeflow parses them", async (type, value, text) => {
    expect(await write(type, value)).toBe(text);
  });

  it.each<[string, unknown, string]>([
    ["Integer", 2.5, "The result must be a whole number, not 2.5"],
    ["number", Number.NaN, "must be a number, not NaN"],
    ["string", undefined, "must be text, not undefined"],
    ["string[]", undefined, "must be a JSON list"],
    ["Record<string, unknown>", { a: [1 / 0] }, "holds Infinity"],
    ["Record<string, unknown>", new Map(), "a Map or a Set"],
    ["{ a: number }", {}, "The result a must be a number"],
  ])("that are not of type %s are refused", async (type, value, message) => {
    await expect(write(type, value)).rejects.toThrow(message);
  });
});

describe("the program", () => {
  const source = `import { createWriteStream } from "node:fs";
    /** Tries things.
     * @param mode What to try. */
    export default async function (mode: "work" | "throw" | "hang" | "idle", copy: OutputFile, from?: InputFile, size: Integer = 3):
      Promise<{ size: Integer; mode: string }> {
      if (mode === "hang") await new Promise(() => {});
      setInterval(() => {}, 1000);
      if (mode === "throw") throw new Error("No birds today");
      if (mode === "work") createWriteStream(copy).end("x".repeat(size));
      return { size, mode };
    }`;
  const run = async (...args: string[]) => runProgram((await compiled(source)).program, ...args);
  const outputs = ["--copy", "a/b/copy", "--output-size-path", "c/size", "--output-path", "d/all"];

  it("makes folders, writes every output, lets a stream finish, and ends though a timer runs", async () => {
    const { status, stdout, folder } = await run("--mode", "work", "--size", "5000000", ...outputs);
    const read = (path: string) => readFileSync(join(folder, path), "utf8");

    expect([status, stdout]).toEqual([0, ""]);
    expect([read("a/b/copy").length, read("c/size")]).toEqual([5_000_000, "5000000"]);
    expect(JSON.parse(read("d/all"))).toEqual({ size: 5_000_000, mode: "work" });
  });

  it.each([
    ["throw", "Error: No birds today"],
    ["hang", "can never settle"],
    ["idle", "wrote nothing to --copy a/b/copy"],
  ])("exits 1 with the message, and writes no result, on %s", async (mode, message) => {
    const { status, stderr, folder } = await run("--mode", mode, ...outputs);

    expect([status, existsSync(join(folder, "c/size"))]).toEqual([1, false]);
    expect(stderr).toContain(message);
  });

  it("exits 2, having done nothing, when an input file is missing", async () => {
    const { status, stderr, folder } = await run("--mode", "work", "--from", "nowhere", ...outputs);

    expect([status, readdirSync(folder)]).toEqual([2, ["main.mjs"]]);
    expect(stderr).toContain('--from "nowhere" does not exist');
  });

  it("explains itself", async () => {
    const { status, stdout } = await run("--help");

    expect(status).toBe(0);
    expect(stdout).toContain("Tries things.");
    expect(stdout).toContain('--mode TEXT\n      What to try. (one of "hang", "idle", "throw", "work"; required)');
    expect(stdout).toContain("--size N\n      (a whole number; default: 3)");
  });
});
