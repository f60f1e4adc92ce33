import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { hasCode, InputError } from "../errors/index.js";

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
    const text = await readFile(join(folder, file), "utf8").catch((error: unknown) => {
      if (!hasCode(error, "ENOENT", "EISDIR")) throw error;
    });
    if (text !== undefined) return parseRules(file, text);
  }
  return { ignores: () => false, mayKeepUnder: () => false };
}

async function parseRules(file: string, text: string): Promise<IgnoreRules> {
  if (text.includes("\0")) {
    throw new InputError("bad-ignore-file", `${file} is not UTF-8 text`, { fix: "Save it as UTF-8." });
  }
  const { default: library } = await import("@balena/dockerignore");
  // Its types declare a default export, but the CommonJS module is the function itself.
  const create = library as unknown as typeof library.default;
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  // The library hands these characters to a regular expression, where Docker takes them literally.
  const patterns = lines.map((line) =>
    line.replace(/\\.|[+(){}|]/g, (found) => (found.length > 1 ? found : `[${found}]`)),
  );
  const matcher = create({ ignorecase: false }).add(patterns);
  const exceptions = lines
    .filter((line) => line.trim().startsWith("!"))
    .map((line) => posix.join("/", line.trim().slice(1).trim()).replace(/[*?[\\].*/, ""));
  return {
    file,
    ignores(path): boolean {
      try {
        // Its cache is a plain object, in which it would find an answer for a file named "constructor".
        return matcher.ignores(path in {} ? `${path}/.` : path);
      } catch (cause) {
        const fix = "Close its square brackets, or put a backslash before them.";
        throw new InputError("bad-ignore-file", `${file} has a pattern that cannot be read`, { fix, cause });
      }
    },
    mayKeepUnder: (folder) =>
      exceptions.some((start) => start.startsWith(`/${folder}/`) || `/${folder}/`.startsWith(start)),
  };
}
