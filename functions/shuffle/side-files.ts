/** The small files beside the shards. Their folder may also hold other prefixes' results, and the user's own files. */
import { sha256 } from "../../shared/digest/index.js";
import { InputError } from "../../shared/errors/index.js";
import { baseName, join } from "../../shared/locations/index.js";
import type { ObjectReader } from "../../shared/ports/objects.js";
import type { CommitPlan, PlannedFile } from "../../shared/runs/commit.js";
import { neighboursPaths, ownPaths } from "../../shared/runs/manifest.js";
import type { Run } from "../../shared/runs/run.js";
import { stage } from "../../shared/runs/staging.js";
import { unlessMissing } from "../../shared/stored/index.js";
import { INFO_NAME, type Place, partOf, SHARD_GLOB } from "./files.js";
import { layoutOf, readInfo } from "./inputs/example-info.js";
import { filesIn } from "./inputs/patterns.js";

export const stagedInfo = (run: Run): string => join(run.scratch, INFO_NAME);

/** For a file that training trusts: with its hash, an edit that keeps its size is noticed too. */
export async function stageHashed(run: Run, path: string, content: string | Buffer): Promise<PlannedFile> {
  return { ...(await stage(run, path, content)), sha256: sha256(content) };
}

/** `name`, unless that is someone else's, and then `name` after the prefix. */
export async function freeName(objects: ObjectReader, place: Place, name: string): Promise<string> {
  // Two prefixes that finished at one moment may both have claimed a name.
  const [own, theirs] = [await ownPaths(objects, place), await neighboursPaths(objects, place)];
  for (let tried = 0; ; tried++) {
    const path = tried === 0 ? name : `${place.part}${tried > 1 ? `.${tried}` : ""}.${name}`;
    if (!theirs.has(path) && (own.has(path) || !(await objects.stat(join(place.folder, path))))) return path;
  }
}

/** Whether the folder's example_info.json came from a run, of this prefix or another, and not from the user. */
export async function isInfoFromRun(objects: ObjectReader, place: Place): Promise<boolean> {
  return (await ownPaths(objects, place)).has(INFO_NAME) || (await neighboursPaths(objects, place)).has(INFO_NAME);
}

/** Whether the folder has an example_info.json that is not this prefix's alone, and so outlasts the commit. */
export async function hasOthersInfo(objects: ObjectReader, place: Place): Promise<boolean> {
  if (!(await objects.stat(join(place.folder, INFO_NAME)))) return false;
  return !(await ownPaths(objects, place)).has(INFO_NAME) || (await neighboursPaths(objects, place)).has(INFO_NAME);
}

/** A shard of another prefix, whoever wrote it, that has no side file but the folder's. */
async function findDependant(objects: ObjectReader, place: Place): Promise<string | undefined> {
  const names = new Set((await filesIn(objects, place.folder)).map(({ uri }) => baseName(uri)));
  return [...names].find(
    (name) => ![undefined, place.part].includes(partOf(name)) && !names.has(`${name}.${INFO_NAME}`),
  );
}

/** What the folder's example_info.json must hold: `ours`, unless other shards rely on it, and then the two must agree. */
export async function infoToKeep(objects: ObjectReader, place: Place, ours: Buffer, source: string): Promise<Buffer> {
  const location = join(place.folder, INFO_NAME);
  const layout = layoutOf(ours, source);
  const standing = await unlessMissing(readInfo(objects, location));
  const dependant = standing && (await findDependant(objects, place));
  if (!standing || !dependant) return ours;
  const theirs = layoutOf(standing, location);
  if (theirs === layout) return standing;
  throw new InputError(
    "mixed-examples",
    `${source} has ${layout}, but ${location}, which ${dependant} needs, has ${theirs}`,
    {
      fix: `Write to another folder, or delete ${partOf(dependant)}${SHARD_GLOB} if those shards are out of date.`,
    },
  );
}

/** Puts the inputs' example_info.json beside the shards, in place of a stale one. */
export async function planInfo(
  run: Run,
  place: Place,
): Promise<Pick<CommitPlan, "files" | "requires"> & { warnings: string[] }> {
  const { objects } = run.context;
  const location = join(place.folder, INFO_NAME);
  const info = await infoToKeep(objects, place, await objects.read(stagedInfo(run)), "The input");
  const foreign = (await isInfoFromRun(objects, place)) ? undefined : await unlessMissing(readInfo(objects, location));
  // The user's own copy stays theirs, so that no later run deletes it.
  if (foreign?.equals(info))
    return { files: [], requires: [{ path: INFO_NAME, size: info.length, sha256: sha256(info) }], warnings: [] };
  return {
    files: [await stageHashed(run, INFO_NAME, info)],
    requires: [],
    warnings: foreign ? [`${location} differed from the input's, and was replaced.`] : [],
  };
}
