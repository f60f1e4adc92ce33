/** A Dockerfile's context, read from this machine's disk so that modes, links and empty folders survive. */
import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import {
  chmod,
  lstat,
  mkdir,
  mkdtemp,
  readdir,
  readlink,
  realpath,
  rm,
  stat,
  symlink,
  writeFile,
} from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, sep } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { hasCode, InputError, messageOf } from "../errors/index.js";
import { compareText } from "../text/index.js";
import { ignoreRules } from "./ignore.js";
import { type TarEntry, tar } from "./tar.js";

export interface BuildContext {
  folder: string;
  /** The Dockerfile's path inside the folder, with forward slashes. */
  dockerfile: string;
  /** Files and folders of Trainyard's own, which would make every run differ from the last. */
  leaveOut?: readonly string[];
}

/** Changes with any name, content, link or executable bit that a build would see. */
export async function digestContext(context: BuildContext): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of tar(entriesOf(context))) hash.update(chunk);
  return hash.digest("hex");
}

/** The context as a gzipped tar. */
export async function* packContext(context: BuildContext): AsyncGenerator<Buffer> {
  const gzip = createGzip({ level: 1 });
  // An error reaches the reader, because the pipeline destroys its last stream with it.
  pipeline(Readable.from(tar(entriesOf(context))), gzip).catch(() => {});
  yield* gzip;
}

export async function copyContext(context: BuildContext, folder: string): Promise<void> {
  for await (const entry of entriesOf(context)) {
    const path = join(folder, entry.path);
    await mkdir(entry.type === "Directory" ? path : dirname(path), { recursive: true });
    if (entry.type === "File") await pipeline(entry.content(), createWriteStream(path));
    await (entry.type === "SymbolicLink" ? symlink(entry.target, path) : chmod(path, entry.mode));
  }
}

/** Calls `use` with a new folder that holds `files`, and removes it afterwards. */
export async function withFolder<T>(
  files: Record<string, string | Buffer>,
  use: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "trainyard-build-"));
  try {
    for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function* entriesOf({ folder, dockerfile, leaveOut = [] }: BuildContext): AsyncGenerator<TarEntry> {
  const rules = await ignoreRules(folder, dockerfile);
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

function explain(cause: unknown): unknown {
  if (!hasCode(cause, "EACCES", "EPERM", "ENOENT", "ELOOP")) return cause;
  return new InputError("unreadable", `Part of the build context cannot be read (${messageOf(cause)})`, {
    fix: "Make it readable, or list it in .dockerignore.",
    cause,
  });
}
