/** The files in a version's folder. */
import { createHash } from "node:crypto";
import { join } from "../locations/index.js";
import { ABSENT, type Objects } from "../ports/objects.js";
import { unlessOvertaken } from "../stored/index.js";

export const MANIFEST = "manifest.json";

export interface Source {
  /** The file's name in the version folder. */
  path: string;
  from: string;
  size: number;
}

/**
 * Puts the files in a folder, unless it holds anything other than an earlier attempt at the same ones. Nothing is ever
 * overwritten, so a stalled attempt of an abandoned run cannot change the version that took its number.
 */
export async function fillFolder(objects: Objects, folder: string, sources: readonly Source[]): Promise<boolean> {
  const missing = new Map(sources.map((source) => [join(folder, source.path), source.from]));
  for await (const { uri } of objects.list(folder)) {
    if (uri === join(folder, MANIFEST)) continue;
    const from = missing.get(uri);
    if (!from || !(await haveSameBytes(objects, from, uri))) return false;
    missing.delete(uri);
  }
  for (const [uri, from] of missing) {
    const written = await unlessOvertaken(objects.write(uri, objects.stream(from), { ifGeneration: ABSENT }));
    if (!written && !(await haveSameBytes(objects, from, uri))) return false;
  }
  return true;
}

/**
 * Puts back those files of a published version that have been deleted or cut short. Answers false, and changes nothing,
 * if it was made of other files: they have been damaged since, or the same work gave other bytes this time.
 */
export async function restoreFiles(
  objects: Objects,
  folder: string,
  listed: ReadonlyArray<Omit<Source, "from">>,
  sources: readonly Source[],
): Promise<boolean> {
  const lost: Source[] = [];
  for (const source of sources) {
    const { path, from, size } = source;
    if (!listed.some((file) => file.path === path && file.size === size)) return false;
    if ((await objects.stat(join(folder, path)))?.size !== size) lost.push(source);
    else if (!(await haveSameBytes(objects, from, join(folder, path)))) return false;
  }
  for (const { path, from } of lost) await objects.copy(from, join(folder, path));
  return true;
}

export async function hashOf(objects: Objects, uri: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of objects.stream(uri)) hash.update(chunk);
  return hash.digest("hex");
}

async function haveSameBytes(objects: Objects, a: string, b: string): Promise<boolean> {
  return (await hashOf(objects, a)) === (await hashOf(objects, b));
}
