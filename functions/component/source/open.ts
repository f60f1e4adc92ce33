/** The compiler and the bundler read real folders, so a source that is packed or in a bucket is copied to one. */
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import pMap from "p-map";
import { FolderFiller, isArchiveName, unpackArchive } from "../../../shared/archives/index.js";
import { InputError } from "../../../shared/errors/index.js";
import { baseName, hasScheme, isWebAddress, join, parent, within } from "../../../shared/locations/index.js";
import type { ObjectInfo, ObjectReader } from "../../../shared/ports/objects.js";
import { SOURCE_LIMITS } from "../limits.js";
import type { ComponentRequest } from "../request.js";
import { Bounds, packageFoldersOf, projectOf, realPath } from "./bounds.js";
import { type EntryKind, findEntry, isFile, isFolder, kindOf, namesIn } from "./entry.js";

export interface Source {
  kind: EntryKind;
  /** A folder of this machine: a function's project, or a Dockerfile's context. */
  root: string;
  /** The path from `root` to the TypeScript file or the Dockerfile. */
  entry: string;
  bounds: Bounds;
  /** Whether `root` is a temporary copy, whose path would mean nothing to the user. */
  copied: boolean;
}

type Naming = Pick<ComponentRequest, "source" | "entry" | "export" | "root"> & { out?: string };

export async function withSource<T>(
  request: Naming,
  objects: ObjectReader,
  use: (source: Source) => Promise<T>,
): Promise<T> {
  const { source } = request;
  if (isWebAddress(source) || source.startsWith("bq://")) throw notASource(source);
  const file = await objects.stat(source);
  const archive = file && isArchiveName(source) ? file : undefined;
  const lone = file !== undefined && !archive;
  if (lone && !kindOf(source)) throw notASource(source);
  refuseStrayOptions(request, lone);
  if (!archive && !hasScheme(source)) return use(inPlace(request));

  const temporary = await mkdtemp(join(realPath(tmpdir()) ?? tmpdir(), "trainyard-source-"));
  try {
    // The search for a package.json ends here, so that nothing further up can change how the source is read.
    await writeFile(join(temporary, "package.json"), "{}");
    const folder = join(temporary, "source");
    await mkdir(folder);
    if (archive) return await use(await unpacked(request, archive, objects, folder));
    const root = lone ? (request.root ?? parent(source)) : source;
    const entry = lone ? pathFrom(root, source) : undefined;
    const out = request.out && !within(request.out, source) ? request.out : undefined;
    await download(root, out, objects, folder);
    return await use(copyAt(folder, entry ?? findEntry(folder, request)));
  } finally {
    await rm(temporary, { recursive: true, force: true, maxRetries: 3 });
  }
}

function inPlace(request: Naming): Source {
  const path = realPath(request.source);
  if (!path) throw missing(request.source);
  const usualRoot = (): string => (kindOf(path) === "function" ? projectOf(parent(path)) : parent(path));
  const root = isFolder(path) ? path : request.root ? (realPath(request.root) ?? request.root) : usualRoot();
  const entry = isFolder(path) ? findEntry(root, request) : pathFrom(root, path);
  return sourceOf(new Bounds(root, packageFoldersOf(parent(join(root, entry)))), entry, false);
}

async function unpacked(request: Naming, archive: ObjectInfo, objects: ObjectReader, folder: string): Promise<Source> {
  await unpackArchive(objects, archive, folder, SOURCE_LIMITS);
  // Packing a folder from outside, as GitHub and file managers do, puts everything under its name.
  const [only, ...others] = namesIn(folder);
  const wrapped = only !== undefined && only !== "src" && others.length === 0 && isFolder(join(folder, only));
  const root = wrapped ? (realPath(join(folder, only)) ?? folder) : folder;
  const withWrapper = wrapped && request.entry && !isFile(join(root, request.entry)) && within(only, request.entry);
  return copyAt(root, findEntry(root, { ...request, entry: withWrapper || request.entry }));
}

/** An earlier run's results are no part of the source, or it would never be the same twice. */
async function download(root: string, out: string | undefined, objects: ObjectReader, folder: string): Promise<void> {
  const isResult = (uri: string): boolean => Boolean(out && within(root, out) && within(out, uri));
  const filler = new FolderFiller(folder, root, SOURCE_LIMITS);
  const copy = async ({ uri, size }: ObjectInfo): Promise<void> => {
    if (!isResult(uri)) await filler.addFile(pathFrom(root, uri), size, 0, objects.stream(uri));
  };
  if ((await pMap(objects.list(root), copy, { concurrency: 16 })).length === 0) throw missing(root);
}

function copyAt(root: string, entry: string): Source {
  return sourceOf(new Bounds(root), entry, true);
}

function sourceOf(bounds: Bounds, entry: string, copied: boolean): Source {
  const kind = kindOf(entry);
  if (!kind) throw notASource(entry);
  if (!bounds.nameOf(join(bounds.root, entry))) {
    throw new InputError("outside-source", `${entry} is a link to a file outside ${bounds.root}`, {
      fix: "Give the file itself as the source.",
    });
  }
  return { kind, root: bounds.root, entry, bounds, copied };
}

function pathFrom(root: string, file: string): string {
  const path = within(root, file);
  if (path) return path;
  throw new InputError("bad-request", `${file} is not inside --root, ${root}`, {
    fix: "Give --root a folder above the file, or leave it out.",
  });
}

function refuseStrayOptions({ source, entry, root }: Naming, lone: boolean): void {
  if (lone ? !entry : !root) return;
  const [flag, what] = lone ? ["--entry", "a folder or an archive"] : ["--root", "a single file"];
  throw new InputError("bad-request", `${flag} is for ${what}, and ${baseName(source)} is not one`, {
    fix: `Leave ${flag} out.`,
  });
}

function missing(source: string): InputError {
  return new InputError("source-not-found", `${source} does not exist`, { fix: "Check the path." });
}

function notASource(source: string): InputError {
  const fix = /\.([cm]?js|py)$/.test(source)
    ? "A component's inputs come from a function's TypeScript types. Give a .ts file, or a Dockerfile for other code."
    : "Give a .ts file, a Dockerfile, or a folder, .zip or .tar.gz that holds one, by its path or gs:// location.";
  return new InputError("not-a-source", `${source} is not a TypeScript file, a Dockerfile or an archive`, { fix });
}
