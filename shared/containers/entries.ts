/** What a Dockerfile's context holds, read from this machine's disk so that modes, links and empty folders survive. */
import { createReadStream } from "node:fs";
import { lstat, readdir, readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { hasCode, InputError, messageOf } from "../errors/index.js";
import { compareText } from "../text/index.js";
import { ignoreRules } from "./ignore.js";
import type { TarEntry } from "./tar.js";

export interface BuildContext {
  folder: string;
  /** The Dockerfile's path inside the folder, with forward slashes. */
  dockerfile: string;
  /** Files and folders of Trainyard's own, which would make every run differ from the last. */
  leaveOut?: readonly string[];
}

export async function* entriesOf({ folder, dockerfile, leaveOut = [] }: BuildContext): AsyncGenerator<TarEntry> {
  const rules = await ignoreRules(folder, dockerfile).catch((error: unknown) => Promise.reject(explain(error)));
  const root = await realpath(folder);
  const ours = await Promise.all(leaveOut.map(realPlace));
  // A builder needs these even if they are ignored, and itself keeps them out of the image.
  const needed = [dockerfile, rules.file];

  async function* walk(prefix: string): AsyncGenerator<TarEntry> {
    for (const name of (await readdir(join(folder, prefix))).sort(compareText)) {
      const path = prefix + name;
      const file = join(root, path);
      const isNeeded = needed.some((one) => one === path || one?.startsWith(`${path}/`));
      if (!isNeeded && (name.startsWith(".trainyard") || ours.includes(file))) continue;
      const isKept = isNeeded || !rules.ignores(path);
      if (!isKept && !rules.mayKeepUnder(path)) continue;
      const stats = await (isNeeded ? stat : lstat)(file);
      // Only the executable bit is kept, as in Git, so that a umask does not change an image.
      const mode = stats.mode & 0o100 ? 0o755 : 0o644;
      if (stats.isDirectory()) {
        // A folder above one of ours may be there only because a run made it.
        if (isKept && !ours.some((one) => one.startsWith(file + sep))) yield { type: "Directory", path, mode: 0o755 };
        yield* walk(`${path}/`);
      } else if (isKept && stats.isSymbolicLink()) {
        yield { type: "SymbolicLink", path, mode: 0o777, target: await readlink(file) };
      } else if (isKept && stats.isFile()) {
        yield { type: "File", path, mode, size: stats.size, content: () => contentOf(file, stats.size) };
      }
    }
  }
  try {
    yield* walk("");
  } catch (error) {
    throw explain(error);
  }
}

/** Follows links in as much of the path as exists. */
function realPlace(path: string): Promise<string> {
  return realpath(path).catch(async () =>
    dirname(path) === path ? path : join(await realPlace(dirname(path)), basename(path)),
  );
}

async function* contentOf(file: string, size: number): AsyncGenerator<Buffer> {
  let left = size;
  try {
    for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
      left -= chunk.length;
      yield chunk;
    }
  } catch (error) {
    throw explain(error);
  }
  if (left !== 0) throw contextChanged(file);
}

export function contextChanged(path: string): InputError {
  return new InputError("source-changed", `${path} changed during the build`, {
    fix: "Run the same command again. List files that keep changing in .dockerignore.",
  });
}

export function explain(cause: unknown): unknown {
  if (!hasCode(cause, "EACCES", "EPERM", "ENOENT", "ELOOP")) return cause;
  return new InputError("unreadable", `Part of the build context cannot be read (${messageOf(cause)})`, {
    fix: "Make it readable, or list it in .dockerignore.",
    cause,
  });
}
