import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { tempFolder, writeFiles } from "../support/folders.js";
import { compileAt, compiled, type Files, npmPackage, refusal, runProgram } from "./support.js";

const using = (name: string) => `import value from "${name}";\nexport default (): string => String(value);`;

const legacy = npmPackage("legacy", {
  "index.js": 'const { basename } = require("path"); module.exports = basename(__filename) + require("./more");',
  "more.js": 'try { require("absent"); } catch {} module.exports = "!";',
});

describe("main.mjs", () => {
  it("runs in an empty folder, with CommonJS packages, aliases, data files and top-level await", async () => {
    const { program, record } = await compiled({
      ...legacy,
      "tsconfig.json":
        '{ "extends": "./config/base.json", /* note */ "compilerOptions": { "verbatimModuleSyntax": true, } }',
      "config/base.json": '{ "compilerOptions": { "paths": { "@lib/*": ["../lib/*"] } } }',
      "lib/twice.ts": "export type Text = string; export const twice = (text: Text) => text + text;",
      "words.json": '{ "word": "né" }',
      "note.txt": "?",
      "fn.ts": `import { type Integer } from "trainyard";
        import name from "legacy";
        import { twice, type Text } from "@lib/twice";
        import words from "./words.json";
        import note from "./note.txt" with { type: "text" };
        const require = await Promise.resolve("-");
        export default (n: Integer): Text => name + twice(words.word) + note + require.repeat(n);`,
    });

    expect(runProgram(program, "--n", "2")).toMatchObject({ status: 0, stdout: "main.mjs!néné?--\n" });
    expect(record.contents.map(({ name }) => name)).toEqual([
      "fn.ts",
      "lib/twice.ts",
      "note.txt",
      "words.json",
      "legacy@1.2.3",
    ]);
    expect(record.warnings).toEqual([
      expect.stringContaining("legacy refers to its own location"),
      expect.stringContaining("node_modules/legacy/more.js tries to load absent"),
    ]);
  });

  it("keeps functions' names, and does not start a module that is also a script", async () => {
    const { program } = await compiled(`import { pathToFileURL } from "node:url";
      function main() { console.log("as a script"); }
      if (import.meta.url === pathToFileURL(process.argv[1]).href || require.main === module || import.meta.main) main();
      export default (): string => main.name;`);

    expect(runProgram(program)).toMatchObject({ status: 0, stdout: "main\n" });
  });

  it("is the same wherever the source and its packages are", async () => {
    const project = (at: string): Files => ({ [`${at}/package.json`]: "{}", [`${at}/index.ts`]: using("legacy") });
    const inside = tempFolder({ ...project("."), ...legacy });
    const above = tempFolder({
      ...project("deep/er"),
      ...legacy,
      "tsconfig.json": '{ "compilerOptions": { "paths": { "legacy": ["./nothing"] } } }',
    });
    const linked = tempFolder(project("."));
    symlinkSync(join(inside, "node_modules"), join(linked, "node_modules"));

    const [first, ...others] = await Promise.all(
      [inside, join(above, "deep/er"), linked].map((folder) => compileAt(join(folder, "index.ts"))),
    );
    expect(others).toEqual([first, first]);
  });

  it("is made without running the source, its packages' scripts or its config files", async () => {
    const folder = tempFolder();
    const trap = `require("fs").writeFileSync(${JSON.stringify(join(folder, "ran"))}, "");`;
    writeFiles(folder, {
      ...npmPackage("trap", { "index.js": trap }, { scripts: { postinstall: "node index.js" } }),
      "tsconfig.json": '{ "compilerOptions": { "plugins": [{ "name": "trap" }] } }',
      "esbuild.config.js": trap,
      "fn.ts": `${trap}\n${using("trap")}`,
    });

    const { program } = await compileAt(join(folder, "fn.ts"));
    expect(runProgram(program, "--help").status).toBe(0);
    expect(existsSync(join(folder, "ran"))).toBe(false);
    runProgram(program);
    expect(existsSync(join(folder, "ran"))).toBe(true);
  });

  it.each([
    ["UTF-8 with a mark", (text: string) => Buffer.from(`\ufeff${text}`)],
    ["UTF-16", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ])("is the same from a file in %s with Windows line ends", async (_title, encode) => {
    const text = '/** Größe,\n * zwei. */\nexport default (a = "é"): string => `${a}\n`;\n';

    expect(await compiled({ "fn.ts": encode(text.replaceAll("\n", "\r\n")) })).toEqual(await compiled(text));
  });

  it("warns of a file that is not in UTF-8", async () => {
    const { record } = await compiled({ "fn.ts": Buffer.from('export default (): string => "é";', "latin1") });

    expect(record.warnings).toEqual([expect.stringContaining("fn.ts is not in UTF-8")]);
  });

  it("warns of an import by a computed name", async () => {
    const { record } = await compiled(
      "\nexport default async (name: string): Promise<void> => void (await import(name));",
    );

    expect(record.warnings).toEqual(["fn.ts:2 imports by a computed name, so that import is not in main.mjs."]);
  });
});

describe("an import from outside the source", () => {
  const outside = { "secret.json": '"hidden"', "app/package.json": "{}" };

  it.each([
    ["a relative path", () => "../secret.json"],
    ["an absolute path", (folder: string) => join(folder, "secret.json")],
    ["a link to a file", () => "./link.json"],
    ["a link to a folder", () => "./up/secret.json"],
    ["a linked package", () => "linked/secret.json"],
    ["a path alias", () => "@up/secret.json"],
    ["a package's main", () => "sly"],
  ])("is refused, by %s", async (_title, name) => {
    const folder = tempFolder(outside);
    writeFiles(join(folder, "app"), {
      ...npmPackage("sly", {}, { main: "../../../secret.json" }),
      "tsconfig.json": '{ "compilerOptions": { "paths": { "@up/*": ["../*"] } } }',
      "fn.ts": using(name(folder)),
    });
    symlinkSync("../secret.json", join(folder, "app/link.json"));
    symlinkSync("..", join(folder, "app/up"));
    symlinkSync("../..", join(folder, "app/node_modules/linked"));

    expect(await refusal(compileAt(join(folder, "app/fn.ts")))).toMatchObject({
      code: "outside-source",
      message: `fn.ts:1: This import leads outside the source, which is ${folder}/app`,
    });
  });

  it("is refused when it is a web address", async () => {
    expect((await refusal(compiled(using("https://127.0.0.1/x.js")))).code).toBe("outside-source");
  });

  it("gives no types either", async () => {
    const folder = tempFolder({
      "types.ts": 'export type T = "hidden";',
      "app/fn.ts": 'import type { T } from "../types.js"; export default (a: T): void => {};',
    });

    expect((await refusal(compileAt(join(folder, "app/fn.ts")))).message).toContain("cannot be found");
  });

  it("is inside once a package.json or --root says so", async () => {
    const files = { "data.json": '"shared"', "src/fn.ts": using("../data.json") };
    const [project, plain] = [tempFolder({ ...files, "package.json": "{}" }), tempFolder(files)];

    const { program } = await compileAt(join(project, "src/fn.ts"));
    expect(program).toContain('"shared"');
    expect((await compileAt(join(plain, "src/fn.ts"), { root: plain })).program).toBe(program);
  });
});

describe("what cannot be bundled is refused by name", () => {
  const code = { "index.js": "module.exports = require(process.platform);" };
  it.each([
    ["an addon", npmPackage("fast", { ...code, "prebuilds/linux-x64/fast.node": "" })],
    ["a build recipe", npmPackage("fast", { ...code, "binding.gyp": "" })],
    ["a package for each platform", npmPackage("fast", code, { optionalDependencies: { "fast-linux-x64": "1" } })],
  ])("a package with %s, even if it is only another's dependency", async (_title, fast) => {
    const files = { ...fast, ...npmPackage("outer", { "index.js": 'require("fast");' }), "fn.ts": using("outer") };
    const error = await refusal(compiled(files));

    expect(error.code).toBe("native-dependency");
    expect(error.message).toContain("node_modules/outer/index.js:1: fast is a native package");
  });

  it.each([
    [using("./own.node"), "own.node is a native addon", "Dockerfile"],
    [using("absent"), 'fn.ts:1: Could not resolve "absent"', "npm install"],
    ['import { run } from "trainyard"; export default (): void => void run;', '"run"', "only types"],
    [`const load = createRequire(import.meta.url);\n${using("fs")}`, "createRequire", "Use import"],
  ])("%s", async (text, problem, fix) => {
    const error = await refusal(compiled({ "fn.ts": text, "own.node": "" }));

    expect(error.message).toContain(problem);
    expect(error.fix).toContain(fix);
  });
});
