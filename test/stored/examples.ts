import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unpack } from "./history.js";

export const EXAMPLES = join(import.meta.dirname, "examples");

/** The example of that name from each commit that left one, as pairs of the commit and the example. */
export function stored<T>(name: string): Array<[string, T]> {
  return readdirSync(EXAMPLES)
    .filter((folder) => folder !== "documents")
    .map((commit) => [commit, unpack<T>(readFileSync(join(EXAMPLES, commit, `${name}.json.br`)))]);
}
