import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Change, written } from "../history.js";

export const COMMIT = String(process.env.STORED_COMMIT);

/** Writes an example, unless it is there already. */
export function keep(path: string, content: string | Buffer) {
  const file = join(String(process.env.STORED_EXAMPLES), path);
  mkdirSync(dirname(file), { recursive: true });
  if (!existsSync(file)) writeFileSync(file, content);
}

/** Takes this machine out of a text: a test's own folder becomes /project. */
export function anonymous(text: string): string {
  return text
    .replace(new RegExp(`${realpathSync(tmpdir())}/trainyard-test-\\w+`, "g"), "/project")
    .replaceAll(JSON.stringify(hostname()), '"laptop"')
    .replace(/("mark": ?)"[^"]*"/g, '$1"0"');
}

export function filesIn(folder: string): Change[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => written(`/${path}`, readFileSync(join(folder, path))));
}
