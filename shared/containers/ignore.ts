import { join, posix } from "node:path";
import { hasCode, InputError } from "../errors/index.js";
import { MAX_IGNORE_STARS } from "./limits.js";
import { readSmallText } from "./text.js";

export interface IgnoreRules {
  /** The file that they came from, if there is one. */
  file?: string;
  ignores(path: string): boolean;
  /** Whether an exception might bring back something under an ignored folder. */
  mayKeepUnder(folder: string): boolean;
}

/** The first ignore file that is there decides, as with Docker and Podman. */
export async function ignoreRules(folder: string, dockerfile: string): Promise<IgnoreRules> {
  for (const file of [`${dockerfile}.dockerignore`, ".dockerignore", ".containerignore"]) {
    const text = await readSmallText(join(folder, file), file, "bad-ignore-file").catch((error: unknown) => {
      if (!hasCode(error, "ENOENT", "EISDIR")) throw error;
    });
    if (text !== undefined) return parseRules(file, text);
  }
  return { ignores: () => false, mayKeepUnder: () => false };
}

export async function parseRules(file: string, text: string): Promise<IgnoreRules> {
  const { default: library } = await import("@balena/dockerignore");
  // Its types declare a default export, but the CommonJS module is the function itself.
  const create = library as unknown as typeof library.default;
  // Before a letter or a digit a backslash escapes nothing, and is how Windows parts folders.
  const lines = text
    .split(/\r\n?|\n/)
    .map((line) =>
      line.startsWith("#") ? "" : line.replace(/\\(?:(?=[\p{L}\d_])|.)/gu, (found) => (found === "\\" ? "/" : found)),
    );
  const patterns = lines.map((line, at) => {
    const refuse = (problem: string, fix: string): InputError =>
      new InputError("bad-ignore-file", `Line ${at + 1} of ${file} ${problem}`, { fix });
    if (line.includes("\ufffd")) throw refuse("is not in UTF-8, so it would match nothing", "Save the file as UTF-8.");
    if ((line.match(/\*\*?/g)?.length ?? 0) > MAX_IGNORE_STARS)
      throw refuse(`has more than ${MAX_IGNORE_STARS} wildcards`, "Write it as several simpler patterns.");
    // The library hands these characters to a regular expression, where Docker takes them literally.
    const pattern = line.replace(/\\.|\[[^\][]+\]|[+(){}|]/g, (found) => (found.length > 1 ? found : `[${found}]`));
    try {
      create({ ignorecase: false }).add(pattern).ignores("a");
    } catch {
      throw refuse("is not a pattern", "Close its square brackets, or put a backslash before them.");
    }
    return pattern;
  });
  const matcher = create({ ignorecase: false }).add(patterns);
  const exceptions = lines
    .filter((line) => line.trim().startsWith("!"))
    .map((line) => posix.join("/", line.trim().slice(1).trim()).replace(/[*?[\\].*/, ""));
  return {
    file,
    // Its cache is a plain object, in which it would find an answer for a file named "constructor".
    ignores: (path) => matcher.ignores(path in {} ? `${path}/.` : path),
    mayKeepUnder: (folder) =>
      exceptions.some((start) => start.startsWith(`/${folder}/`) || `/${folder}/`.startsWith(start)),
  };
}
