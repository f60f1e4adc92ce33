import { PassThrough, Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadEntry } from "tar";
import { InputError } from "../errors/index.js";
import type { ObjectInfo, ObjectReader } from "../ports/objects.js";
import { FolderFiller, type UnpackLimits } from "./filler.js";
import { gunzipped } from "./gzip.js";
import { damaged } from "./limits.js";
import { type ByteSource, objectSource, readStart } from "./source.js";
import { listZip } from "./zip.js";

const FILE_TYPE = 0o170000;
const SYMBOLIC_LINK = 0o120000;
const LONGEST_LINK = 4096;
const TAR_BLOCK = 512;

export function isArchiveName(name: string): boolean {
  return /\.(zip|tar|tgz|tar( ?\(\d+\))?\.gz)$/i.test(name);
}

/** Unpacks a zip or a tar, gzipped or not and whatever its name, into an empty folder of this machine. */
export async function unpackArchive(
  objects: ObjectReader,
  archive: ObjectInfo,
  folder: string,
  limits: UnpackLimits,
): Promise<void> {
  const filler = new FolderFiller(folder, archive.uri, limits);
  const source = await gunzipped(objectSource(objects, archive.uri));
  const start = (await readStart(source, TAR_BLOCK)).toString("latin1");
  if (start.startsWith("ustar", 257)) await unpackTar(source, filler);
  else if (start.startsWith("PK")) await unpackZip(objects, archive, filler);
  else {
    throw new InputError("unsupported-archive", `${archive.uri} is neither a zip nor a tar archive, or is empty`, {
      fix: "Pack the folder as .zip or .tar.gz.",
    });
  }
  await filler.finish();
}

async function unpackZip(objects: ObjectReader, archive: ObjectInfo, filler: FolderFiller): Promise<void> {
  for (const member of await listZip(readingAhead(objects, archive), archive)) {
    const { path, size, mode } = member;
    if ((mode & FILE_TYPE) !== SYMBOLIC_LINK) await filler.addFile(path, size, mode, member.bytes());
    else await filler.addLink(path, (await readStart(member, LONGEST_LINK)).toString());
  }
}

/** Otherwise each of thousands of small members would be a request of its own. Members are read in order. */
function readingAhead(objects: ObjectReader, { size }: ObjectInfo): ObjectReader {
  const windowBytes = 8 * 2 ** 20;
  let held: { start: number; bytes: Buffer } = { start: 0, bytes: Buffer.alloc(0) };
  return {
    stat: (uri) => objects.stat(uri),
    list: (folder) => objects.list(folder),
    read: (uri, range) => objects.read(uri, range),
    async *stream(uri, { start, end } = { start: 0, end: size }) {
      if (end - start > windowBytes) return yield* objects.stream(uri, { start, end });
      if (start < held.start || end > held.start + held.bytes.length)
        held = { start, bytes: await objects.read(uri, { start, end: start + windowBytes }) };
      yield held.bytes.subarray(start - held.start, end - held.start);
    },
  };
}

async function unpackTar(source: ByteSource, filler: FolderFiller): Promise<void> {
  const { Parser } = await import("tar");
  const entries = new PassThrough({ objectMode: true });
  const parser = new Parser({ strict: true, onReadEntry: (entry) => entries.write(entry) });
  const failure = new Promise<never>((_resolve, reject) => parser.on("error", reject));
  parser.on("end", () => entries.end());
  const bytes = Readable.from(source.bytes(), { objectMode: false });
  let current: ReadEntry | undefined;
  const fill = async (): Promise<void> => {
    for await (const entry of entries as AsyncIterable<ReadEntry>) {
      current = entry;
      await addEntry(entry, filler).finally(() => (current = undefined));
    }
  };
  const filling = fill();
  try {
    await Promise.race([failure, Promise.all([pipeline(bytes, parser), filling])]);
  } catch (error) {
    throw damaged(source.name, error);
  } finally {
    bytes.destroy();
    entries.destroy();
    // A member that is cut short never ends, and its file would stay open.
    current?.end();
    await filling.catch(() => {});
  }
}

/** Devices and pipes are passed over. */
async function addEntry(entry: ReadEntry, filler: FolderFiller): Promise<void> {
  const { type, path, linkpath = "" } = entry;
  if (["File", "OldFile", "ContiguousFile"].includes(type))
    await filler.addFile(path, entry.size, entry.mode ?? 0, entry);
  else if (type === "Directory") await filler.addFolder(path);
  else if (type === "SymbolicLink") await filler.addLink(path, linkpath);
  else if (type === "Link") await filler.addCopy(path, linkpath);
  entry.resume();
}
