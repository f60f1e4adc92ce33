import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { expect, test } from "vitest";
import { requireCached } from "../../shared/code-cache/index.js";
import { launch } from "../../shared/code-cache/launch.js";
import { tempFolder } from "../support/folders.js";

// V8 would otherwise remember the script, and not look at the cache as a new process does.
setFlagsFromString("--no-compilation-cache");

function installed(more: Record<string, string> = {}) {
  const modules = `${tempFolder({ "node_modules/big/index.js": 'exports.answer = () => require("node:path").basename(__dirname) + 1;', ...more })}/node_modules`;
  const file = `${modules}/big/index.js`;
  const use = () => {
    const { exports, save } = requireCached<{ answer(): string }>(file);
    const answer = exports.answer();
    save();
    return answer;
  };
  return { file, use, cache: () => `${modules}/.cache/trainyard/${readdirSync(`${modules}/.cache/trainyard`)}` };
}

test("a cache is written once, and one that V8 rejects is replaced", () => {
  const { use, cache } = installed();
  expect(use()).toBe("big1");
  const { ino } = statSync(cache());
  expect([use(), statSync(cache()).ino]).toEqual(["big1", ino]);

  writeFileSync(cache(), "x".repeat(100));
  expect([use(), statSync(cache()).ino === ino]).toEqual(["big1", false]);
});

test("a file that has changed, but kept its length, is compiled afresh", () => {
  const { file, use } = installed();
  use();
  writeFileSync(file, readFileSync(file, "utf8").replace("+ 1", "+ 2"));
  utimesSync(file, 1, 1);
  expect(use()).toBe("big2");
});

test("an installation with no room for a cache goes without", () => {
  expect(installed({ "node_modules/.cache": "a file" }).use()).toBe("big1");
});

test("a program's code is kept for each use, and only once it has done work", async () => {
  const folder = tempFolder({ "bundle.cjs": 'module.exports = ({ load }) => ({ warmed: load("work") });' });
  const url = pathToFileURL(`${folder}/main.js`).href;
  const run = (use: string, worked: boolean) => launch("bundle.cjs", { url, load: async () => worked }, use);
  await run("split", false);
  expect(existsSync(`${folder}/.cache`)).toBe(false);
  await run("split", true);
  await run("images", true);
  expect(readdirSync(`${folder}/.cache/trainyard`)).toHaveLength(2);
});
