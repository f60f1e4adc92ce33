import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { irYaml } from "../../../functions/component/spec/ir.js";
import { componentYaml } from "../../../functions/component/spec/v1.js";
import { compileAt } from "../../component/support.js";
import { writeFiles } from "../../support/folders.js";

const STEPS = `import { readFileSync, writeFileSync } from "node:fs";
  import type { InputFile, Integer, OutputFile } from "trainyard";

  /** Counts: each # species. */
  export function count(
    species: string[], table: OutputFile<"Dataset">, on = true, y = "1.10", no = "", tiny = 1e-7, odd = "a\\u0085b",
    lambda?: number, unset?: string,
  ): { total: Integer; byName: Record<string, Integer> } {
    writeFileSync(table, JSON.stringify({ on, y, no, tiny, odd, lambda, unset }));
    return { total: species.length, byName: { wren: species.filter((one) => one === "wren").length } };
  }

  export function report(table: InputFile<"Dataset">, total: Integer, byName: Record<string, Integer>): string {
    return JSON.stringify({ ...JSON.parse(readFileSync(table, "utf8")), share: byName.wren / total });
  }`;
const IMAGE = `registry.test/steps@sha256:${"0".repeat(64)}`;

interface Template {
  name: string;
  container: { image: string; args: string[] };
  dag: { tasks: Array<{ name: string; dependencies?: string[] }> };
  inputs?: { artifacts?: Array<{ name: string; path: string }> };
  outputs: { artifacts: Array<{ name: string; path: string }> };
}

const folder = mkdtempSync(join(tmpdir(), "trainyard-kfp-"));
let made: { spec: object; workflow: { spec: { templates: Template[] } }; refusal: string; ir: object[] };
const template = (name: string) => made.workflow.spec.templates.find((one) => one.name === name) as Template;

beforeAll(async () => {
  writeFiles(folder, { "steps.ts": STEPS });
  for (const name of ["count", "report"]) {
    const { record, program } = await compileAt(join(folder, "steps.ts"), { export: name });
    writeFiles(folder, {
      [`${name}.mjs`]: program,
      [`${name}.yaml`]: componentYaml(record.signature, IMAGE),
      [`${name}.ir.yaml`]: irYaml(record.signature, IMAGE),
    });
  }
  const script = join(import.meta.dirname, "compile.py");
  const env = { ...process.env, NO_GCE_CHECK: "true" };
  execFileSync(process.env.KFP_PYTHON ?? "python3", [script, folder], { env });
  made = JSON.parse(readFileSync(join(folder, "made.json"), "utf8"));
});
afterAll(() => rmSync(folder, { recursive: true }));

test("kfp reads the names, types and defaults as they were written", () => {
  expect(made.spec).toMatchObject({
    description: "Counts: each # species.",
    inputs: [
      { name: "species", type: "JsonArray" },
      { name: "on", type: "Boolean", default: "true" },
      { name: "y", type: "String", default: "1.10" },
      { name: "no", default: "" },
      { name: "tiny", type: "Float", default: "1e-7" },
      { name: "odd", default: "a\u0085b" },
      { name: "lambda_value", optional: true },
      { name: "unset", optional: true },
    ],
  });
});

test("it compiles two steps, the second after the first, and refuses to join types that differ", () => {
  expect(template("survey").dag.tasks).toMatchObject([{ name: "count" }, { name: "report", dependencies: ["count"] }]);
  expect(template("report").container.image).toBe(IMAGE);
  expect(made.refusal).toMatch(/"JsonObject" is incompatible with the input type "Integer"/);
});

test("the commands that it compiled, run one after the other, give the right value", () => {
  const written = new Map<string, string>();
  for (const name of ["count", "report"]) {
    const { container, inputs, outputs } = template(name);
    const here = (path: string) => join(folder, name, path);
    for (const input of inputs?.artifacts ?? []) writeFiles(here(""), { [input.path]: written.get(input.name) ?? "" });
    const args = container.args.map((arg) =>
      arg.startsWith("/")
        ? here(arg)
        : arg.replace(/^{{inputs\.parameters\.(.*)}}$/, (_all, key) => `${written.get(key)}`),
    );
    execFileSync(process.execPath, [join(folder, `${name}.mjs`), ...args]);
    for (const output of outputs.artifacts) written.set(output.name, readFileSync(here(output.path), "utf8"));
  }

  const expected = { on: false, y: "1.10", no: "", tiny: 1e-7, odd: "a\u0085b", lambda: 0.5, share: 2 / 3 };
  expect(JSON.parse(written.get("report-output") ?? "")).toEqual(expected);
});

test("the IR fits Kubeflow's protos, and its defaults keep their types", () => {
  const parameters = {
    on: { parameterType: "BOOLEAN", defaultValue: true },
    y: { parameterType: "STRING", defaultValue: "1.10" },
    tiny: { parameterType: "NUMBER_DOUBLE", defaultValue: 1e-7 },
  };
  const artifacts = { table: { artifactType: { schemaTitle: "system.Dataset" } } };

  expect(made.ir).toMatchObject([
    { root: { inputDefinitions: { parameters } } },
    { root: { inputDefinitions: { artifacts } } },
  ]);
});
