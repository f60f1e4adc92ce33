import {
  closeSync,
  constants,
  createReadStream,
  fsync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { copyFile, open, readFile, rm, rmdir, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { hasCode, InputError } from "../../../shared/errors/index.js";
import { hasScheme } from "../../../shared/locations/index.js";
import {
  ABSENT,
  type ByteRange,
  type ListOptions,
  type Move,
  notFound,
  type ObjectContent,
  type ObjectInfo,
  type Objects,
  type Precondition,
  type WriteOptions,
} from "../../../shared/ports/objects.js";
import { ifUnchanged } from "./conditions.js";
import { draftName } from "./drafts.js";
import { explain } from "./errors.js";
import { readThrough, writeAndFlush } from "./large-files.js";
import { infoOf, statPath, walk } from "./listing.js";
import { removeOrphans } from "./orphans.js";
import { mustHaveRoom } from "./room.js";

const CHUNK_BYTES = 256 * 1024;
/** Up to this size, the trips to the thread pool would cost several times what the system calls do. */
const SMALL_BYTES = 2 ** 20;

/** The objects port on this machine's folders. */
export class FolderObjects implements Objects {
  async stat(uri: string): Promise<ObjectInfo | undefined> {
    return infoOf(uri, await statPath(pathOf(uri)));
  }

  async read(uri: string, range?: ByteRange): Promise<Buffer> {
    if (range && range.end <= range.start) return this.mustExist(uri).then(() => Buffer.alloc(0));
    return (range ? readRange(pathOf(uri), range) : readWhole(pathOf(uri))).catch((error: unknown) => {
      throw explain(error, uri, "read");
    });
  }

  async *stream(uri: string, range?: ByteRange, room?: Buffer): AsyncGenerator<Buffer> {
    if (range && range.end <= range.start) return await this.mustExist(uri);
    try {
      if (room) return yield* readThrough(pathOf(uri), room, range);
      yield* createReadStream(pathOf(uri), {
        highWaterMark: CHUNK_BYTES,
        ...(range && { start: range.start, end: range.end - 1 }),
      });
    } catch (error) {
      throw explain(error, uri, "read");
    }
  }

  write(uri: string, content: ObjectContent, { ifGeneration, fleeting }: WriteOptions = {}): Promise<void> {
    return this.place(uri, (draft) => (fleeting ? writeFile : writeDurably)(draft, content), ifGeneration);
  }

  async *list(folder: string, options: ListOptions = {}): AsyncGenerator<ObjectInfo> {
    yield* walk(pathOf(folder), options);
  }

  async copy(from: string, to: string): Promise<void> {
    await this.mustExist(from);
    await this.place(to, (draft) => copyFile(from, draft, constants.COPYFILE_FICLONE));
  }

  async move(from: string, to: string, generation?: string): Promise<void> {
    await this.mustExist(from, generation);
    try {
      await readyFolderFor(to);
      renameSync(from, to);
    } catch (error) {
      if (hasCode(error, "ENOENT")) await this.mustExist(from);
      if (!hasCode(error, "EXDEV")) throw explain(error, to, "write");
      // Unlike a copy, this is on the disk before the source goes.
      await this.write(to, this.stream(from));
      await this.delete(from);
    }
  }

  async checkMoves(moves: readonly Move[]): Promise<void> {
    mustHaveRoom(moves);
  }

  compose(sources: readonly string[], to: string): Promise<void> {
    return this.write(to, this.concatenate(sources));
  }

  async delete(uri: string, { ifGeneration }: Precondition = {}): Promise<void> {
    if (!(await this.stat(uri))) return;
    try {
      if (ifGeneration === undefined) await rm(uri, { force: true });
      else await ifUnchanged(uri, ifGeneration, () => rmSync(uri));
    } catch (error) {
      if (await this.stat(uri)) throw explain(error, uri, "write");
    }
  }

  async removeEmptyFolder(folder: string): Promise<void> {
    await rmdir(pathOf(folder)).catch(() => {});
  }

  private async *concatenate(sources: readonly string[]): AsyncGenerator<Buffer> {
    for (const source of sources) yield* this.stream(source);
  }

  private async mustExist(uri: string, generation?: string): Promise<void> {
    const info = await this.stat(uri);
    if (!info || (generation !== undefined && info.generation !== generation)) throw notFound(uri);
  }

  private async place(uri: string, fill: (draft: string) => Promise<void>, ifGeneration?: string): Promise<void> {
    let draft: string | undefined;
    try {
      const path = join(await readyFolderFor(uri), draftName());
      draft = path;
      await fill(path);
      if (ifGeneration === undefined) return renameSync(path, uri);
      // The kernel stamps files to the nearest few milliseconds, too coarse to tell two quick writes apart.
      if (ifGeneration !== ABSENT) await stampPrecisely(path);
      await ifUnchanged(uri, ifGeneration, () => renameSync(path, uri));
    } catch (error) {
      if (draft) await rm(draft, { force: true }).catch(() => {});
      throw explain(error, uri, "write");
    }
  }
}

async function readyFolderFor(uri: string): Promise<string> {
  const folder = dirname(pathOf(uri));
  mkdirSync(folder, { recursive: true });
  await removeOrphans(folder);
  return folder;
}

async function readWhole(path: string): Promise<Buffer> {
  const stats = await statPath(path);
  return stats?.isFile() && stats.size <= SMALL_BYTES ? readFileSync(path) : readFile(path);
}

async function writeDurably(path: string, content: ObjectContent): Promise<void> {
  const isSmall = (typeof content === "string" || content instanceof Uint8Array) && content.length <= SMALL_BYTES;
  if (!isSmall) return writeAndFlush(path, content);
  const file = openSync(path, "w");
  try {
    writeFileSync(file, content);
    await promisify(fsync)(file);
  } finally {
    closeSync(file);
  }
}

async function readRange(path: string, { start, end }: ByteRange): Promise<Buffer> {
  const file = await open(path);
  try {
    const stats = await file.stat();
    if (stats.isDirectory()) throw notFound(path);
    const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(end, stats.size) - start));
    let filled = 0;
    while (filled < bytes.length) {
      const { bytesRead } = await file.read(bytes, filled, bytes.length - filled, start + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return bytes.subarray(0, filled);
  } finally {
    await file.close();
  }
}

function stampPrecisely(path: string): Promise<void> {
  const seconds = (Date.now() + (performance.now() % 1)) / 1000;
  return utimes(path, seconds, seconds);
}

function pathOf(uri: string): string {
  if (!hasScheme(uri)) return uri;
  throw new InputError("unsupported-location", `${uri} is not on this machine`, {
    fix: "Copy it to a local folder, and give that path.",
  });
}
