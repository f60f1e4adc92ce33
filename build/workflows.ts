import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const SUFFIX = ".workflows.yaml";

export function workflowNames(root: string): string[] {
  const files = readdirSync(join(root, "workflows")).filter((file) => file.endsWith(SUFFIX));
  return files.map((file) => file.slice(0, -SUFFIX.length));
}

/** The workflow's own text comes first, so that its line numbers hold in the built file. */
export function assembleWorkflow(root: string, name: string): string {
  const read = (file: string): string => readFileSync(join(root, "workflows", file), "utf8");
  const own = read(name + SUFFIX);
  const main = /^main:/m.test(own) ? [] : [read("main.yaml").replace("call: PIPELINE", `call: ${name}`)];
  return [own, ...main, read("shared.yaml")].join("\n");
}
