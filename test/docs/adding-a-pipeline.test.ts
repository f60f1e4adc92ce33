import { execSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder, writeFiles } from "../support/folders.js";

const root = join(import.meta.dirname, "../..");
const SOURCES = "bench build cli examples functions infra local shared workflows package.json tsconfig.json";

test("the page on adding a pipeline, followed to the letter, gives a command that works", () => {
  const page = readFileSync(join(root, "docs/adding-a-pipeline.md"), "utf8");
  const files = [...page.matchAll(/^`(\S+)`:\n\n```\w+\n(.*?)^```/gms)].map(([, path, text]) => [path, text]);
  const copy = tempFolder({ "docs/abc.txt": "abc", ...Object.fromEntries(files) });
  for (const name of SOURCES.split(" ")) cpSync(join(root, name), join(copy, name), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"), "junction");
  const list = readFileSync(join(copy, "functions/index.ts"), "utf8").replace("[images,", "[checksums, images,");
  writeFiles(copy, { "functions/index.ts": `import { checksums } from "./checksums/pipeline.js";\n${list}` });
  const env = { ...process.env, TRAINYARD_HOME: join(copy, "home") };
  const run = (command: string) => execSync(command, { cwd: copy, env, encoding: "utf8", stdio: "pipe" });

  run("npm run reference");
  const printed = run("node dist/cli/main.js checksums docs --out sums");

  expect(printed).toContain("Files read:");
  expect(readFileSync(join(copy, "docs/checksums-options.md"), "utf8")).toContain("The folder for checksums.csv.");
  expect(readFileSync(join(copy, "sums/checksums.csv"), "utf8")).toContain(
    "/docs/abc.txt,ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\n",
  );
}, 600_000);
