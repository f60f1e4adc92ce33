import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { trainyard } from "../cli/trainyard.js";
import { tempFolder } from "../support/folders.js";
import { runProgram } from "./support.js";

it("writes a component whose program runs in an empty folder", async () => {
  const folder = tempFolder({ "add.ts": "export const add = (a: number, b = 2): number => a + b;" });

  const { status, stdout } = await trainyard(folder, [
    "component",
    "add.ts",
    "--export",
    "add",
    "--out",
    "out",
    "--json",
  ]);

  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    counts: { inputs: 2, outputs: 1 },
    outputs: { program: `${folder}/out/main.mjs` },
  });
  expect(readdirSync(join(folder, "out"))).toEqual([
    "Dockerfile",
    "component.yaml",
    "main.mjs",
    "report.html",
    "trainyard-manifest.json",
  ]);
  const ran = runProgram(readFileSync(join(folder, "out/main.mjs"), "utf8"), "--a", "-0.5", "--output-path", "o/sum");
  expect(readFileSync(join(ran.folder, "o/sum"), "utf8")).toBe("1.5");
});

it("exits 2 with the file, the line and the fix for a missing type, and writes nothing", async () => {
  const folder = tempFolder({ "add.ts": "export default function add(\n  a: number,\n  b,\n) {}" });

  const { status, stderr } = await trainyard(folder, ["component", "add.ts", "--out", "out"]);

  expect([status, readdirSync(folder).includes("out")]).toEqual([2, false]);
  expect(stderr).toContain('Error: add.ts:3: b has no type\nFix: Annotate it with one type, as in "b: string".');
});

it("has a demo that runs what it made", async () => {
  const { status, stdout } = await trainyard(tempFolder(), ["demo", "component"]);

  expect([status, stdout.trimEnd().split("\n").at(-1)]).toEqual([0, '{"richness":2,"score":0.5}']);
});
