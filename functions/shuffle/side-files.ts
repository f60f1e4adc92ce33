/** The small files beside the shards. Their folder may also hold other prefixes' results, and the user's own files. */
import { sha256 } from "../../shared/digest/index.js";
import { InputError } from "../../shared/errors/index.js";
import { join } from "../../shared/locations/index.js";
import type { ObjectReader } from "../../shared/ports/objects.js";
import type { CommitPlan } from "../../shared/runs/commit.js";
import { neighboursPaths, ownPaths } from "../../shared/runs/manifest.js";
import type { Run } from "../../shared/runs/run.js";
import { unlessMissing } from "../../shared/stored/index.js";
import { layoutOf } from "./inputs/example-info.js";
import { INFO_NAME, type Place } from "./names.js";

export interface Staged {
  from: string;
  size: number;
  sha256: string;
}

export const stagedInfo = (run: Run): string => join(run.scratch, INFO_NAME);

/** Named by its content, so that a late attempt cannot change what a commit plan describes. */
export async function stage(run: Run, name: string, content: string | Buffer): Promise<Staged> {
  const hash = sha256(content);
  const from = join(run.scratch, "files", hash.slice(0, 16), name);
  await run.context.objects.write(from, content);
  return { from, size: Buffer.byteLength(content), sha256: hash };
}

/** `name`, unless that is someone else's, and then `name` after the prefix. */
export async function freeName(objects: ObjectReader, place: Place, name: string): Promise<string> {
  const own = await ownPaths(objects, place);
  for (let tried = 0; ; tried++) {
    const path = tried === 0 ? name : `${place.part}${tried > 1 ? `.${tried}` : ""}.${name}`;
    if (own.has(path) || !(await objects.stat(join(place.folder, path)))) return path;
  }
}

/** The folder's example_info.json, if another prefix's shards rely on it. */
async function sharedInfo(objects: ObjectReader, place: Place): Promise<Buffer | undefined> {
  if (!(await neighboursPaths(objects, place)).has(INFO_NAME)) return undefined;
  return unlessMissing(objects.read(join(place.folder, INFO_NAME)));
}

export async function refuseOtherLayout(
  objects: ObjectReader,
  place: Place,
  info: Buffer,
  source: string,
): Promise<void> {
  const location = join(place.folder, INFO_NAME);
  const shared = await sharedInfo(objects, place);
  const [ours, theirs] = [layoutOf(info, source), shared && layoutOf(shared, location)];
  if (!theirs || theirs === ours) return;
  throw new InputError(
    "mixed-examples",
    `${source} has ${ours}, but ${location}, which other shards there need, has ${theirs}`,
    {
      fix: "Write to another folder.",
    },
  );
}

/** Whether the folder has an example_info.json that is not this prefix's alone, and so outlasts the commit. */
export async function hasOthersInfo(objects: ObjectReader, place: Place): Promise<boolean> {
  if (await sharedInfo(objects, place)) return true;
  return (
    !(await ownPaths(objects, place)).has(INFO_NAME) &&
    (await objects.stat(join(place.folder, INFO_NAME))) !== undefined
  );
}

/** Puts the inputs' example_info.json beside the shards, in place of a stale one. */
export async function planInfo(
  run: Run,
  place: Place,
): Promise<Pick<CommitPlan, "files" | "requires"> & { warnings: string[] }> {
  const { objects } = run.context;
  const location = join(place.folder, INFO_NAME);
  const ours = await objects.read(stagedInfo(run));
  await refuseOtherLayout(objects, place, ours, "The input");
  const shared = await sharedInfo(objects, place);
  const isOurs = shared !== undefined || (await ownPaths(objects, place)).has(INFO_NAME);
  const foreign = isOurs ? undefined : await unlessMissing(objects.read(location));
  // The user's own copy stays theirs, so that no later run deletes it.
  if (foreign?.equals(ours))
    return { files: [], requires: [{ path: INFO_NAME, size: ours.length, sha256: sha256(ours) }], warnings: [] };
  return {
    files: [{ path: INFO_NAME, ...(await stage(run, INFO_NAME, shared ?? ours)) }],
    requires: [],
    warnings: foreign ? [`${location} differed from the input's, and was replaced.`] : [],
  };
}
