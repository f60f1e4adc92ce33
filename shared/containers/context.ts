/** A Dockerfile's context, as a digest, an archive or a copy. */
import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { chmod, mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { InputError } from "../errors/index.js";
import { formatNumber } from "../text/index.js";
import { type BuildContext, entriesOf, explain } from "./entries.js";
import { CONTEXT_LIMITS } from "./limits.js";
import { tar } from "./tar.js";
import { readSmallText } from "./text.js";

export { type BuildContext, contextChanged } from "./entries.js";

/** Changes with any name, content, link or executable bit that a build would see. */
export async function digestContext(context: BuildContext): Promise<string> {
  await mustBeBuildable(context);
  const hash = createHash("sha256");
  for await (const chunk of tar(entriesOf(context))) hash.update(chunk);
  return hash.digest("hex");
}

/** Goes by names and sizes, so that a refusal comes before any large file is read. */
async function mustBeBuildable(context: BuildContext): Promise<void> {
  const { folder, dockerfile } = context;
  const found = { bytes: 0, files: 0 };
  for await (const entry of entriesOf(context)) {
    found.files++;
    found.bytes += entry.type === "File" ? entry.size : 0;
    if (found.files <= CONTEXT_LIMITS.files && found.bytes <= CONTEXT_LIMITS.bytes) continue;
    const limit = `${CONTEXT_LIMITS.bytes / 2 ** 30} GiB in ${formatNumber(CONTEXT_LIMITS.files)} files`;
    throw new InputError("context-too-large", `With ${entry.path}, the build context passes its limit of ${limit}`, {
      fix: "List what the image does not need in .dockerignore, or give the Dockerfile a folder of its own.",
    });
  }
  await readSmallText(join(folder, dockerfile), dockerfile, "bad-source").catch((error: unknown) => {
    throw explain(error);
  });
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
