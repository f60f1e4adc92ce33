/** What a destination says about itself. */
import { z } from "zod";
import { inBatches } from "../collections/index.js";
import { type Destination, type OutputPlace, outcome } from "../define/pipeline.js";
import { sha256 } from "../digest/index.js";
import { InputError } from "../errors/index.js";
import { baseName, isAbsolute, join } from "../locations/index.js";
import type { ObjectReader } from "../ports/objects.js";
import { readVersion, versionFolder } from "../registry/index.js";
import { findPointer, POINTER_PATH } from "../registry/pointer.js";
import { StoredFormat, unlessMissing } from "../stored/index.js";

export const MANIFEST_NAME = "trainyard-manifest.json";

/** Stored paths are written to and deleted, so none may lead out of the destination. */
export const innerPath = z
  .string()
  .refine((path) => !isAbsolute(path) && path.split(/[/\\]/).every((part) => !["", ".", ".."].includes(part)));

/** How a file is recognised. A small one that others may write too needs its hash as well. */
export const fileFacts = z.object({ size: z.int(), sha256: z.string().optional() });

export const listedFile = z.object({ path: innerPath, ...fileFacts.shape });
export type ListedFile = z.infer<typeof listedFile>;

export const manifest = z.object({
  run: z.string(),
  token: z.string(),
  outcome,
  /** Set when rows were left out for passing reasons, so that the same request tries them again. */
  provisional: z.boolean(),
  /** Files that the result relies on, but that a later commit leaves alone: published versions. */
  requires: z.array(listedFile),
  /** Files that a later commit replaces or deletes. */
  files: z.array(listedFile),
  /** Files that the request asked for by their own locations. They are never deleted. */
  elsewhere: z.array(fileFacts.extend({ to: z.string() })).optional(),
});
export type Manifest = z.infer<typeof manifest>;

export const manifests = new StoredFormat("destination manifest", 1, manifest);

/** While a commit is under way there is no manifest, and the journal lists every path that may be ours. */
const journal = z.object({
  execution: z.string(),
  token: z.string(),
  /** The new manifest, which waits in the run's scratch beside its commit plan. */
  staged: z.string(),
  paths: z.array(innerPath),
});
export type Journal = z.infer<typeof journal>;

export const journals = new StoredFormat("commit journal", 1, journal);

export function hiddenRecord({ folder, part }: OutputPlace, kind: "manifest" | "commit" | "lease"): string {
  return join(folder, `.trainyard-${kind}${part === undefined ? "" : `.${part}`}.json`);
}

export function manifestLocation(place: OutputPlace): string {
  return place.part === undefined ? join(place.folder, MANIFEST_NAME) : hiddenRecord(place, "manifest");
}

export function journalLocation(place: OutputPlace): string {
  return hiddenRecord(place, "commit");
}

/** The paths that an earlier run wrote here, or may have. */
export async function ownPaths(objects: ObjectReader, place: OutputPlace): Promise<Set<string>> {
  return new Set([
    ...((await manifests.find(objects, manifestLocation(place)))?.files.map(({ path }) => path) ?? []),
    ...((await journals.find(objects, journalLocation(place)))?.paths ?? []),
  ]);
}

/** The paths that the folder's other parts rely on. */
export async function neighboursPaths(objects: ObjectReader, { folder, part }: OutputPlace): Promise<Set<string>> {
  const paths = new Set<string>();
  if (part === undefined) return paths;
  for await (const { uri } of objects.list(folder, { skipFolder: (inner) => inner !== folder })) {
    const other = /^\.trainyard-(?:manifest|commit)\.(.+)\.json$/.exec(baseName(uri))?.[1];
    if (other === undefined || other === part) continue;
    for (const path of await ownPaths(objects, { folder, part: other })) paths.add(path);
  }
  return paths;
}

async function isThere(objects: ObjectReader, file: z.infer<typeof fileFacts> & { to: string }): Promise<boolean> {
  if ((await objects.stat(file.to))?.size !== file.size) return false;
  return !file.sha256 || sha256(await objects.read(file.to)) === file.sha256;
}

/** The manifest, if it holds the final result of this run and all its files are there. */
export async function findFinished(
  objects: ObjectReader,
  place: OutputPlace,
  id: string,
): Promise<Manifest | undefined> {
  const found = await manifests.find(objects, manifestLocation(place));
  if (found?.run !== id || found.provisional) return undefined;
  // A promotion or a rollback moves the pointer, and a repeat of the run must not move it back.
  const pointed = found.requires.some(({ path }) => path === POINTER_PATH);
  const { status, outputs, warnings } = found.outcome;
  const refused = status === "refused" && typeof outputs.version === "string" ? outputs.version : undefined;
  const current = pointed || refused ? (await findPointer(objects, place.folder))?.value.version : undefined;
  if (pointed && !current) return undefined;
  const stored = refused ? await unlessMissing(readVersion(objects, versionFolder(place.folder, refused))) : undefined;
  if (current && current !== (refused ? stored?.baseline : outputs.version)) {
    const again = refused && refused !== current ? " --force judges this run against it." : "";
    warnings.push(`${current} has since been made current, and stays so.${again}`);
  }

  const fixed = found.requires.filter(({ path }) => path !== POINTER_PATH);
  const inside = [...fixed, ...found.files].map((file) => ({ ...file, to: join(place.folder, file.path) }));
  for await (const batch of inBatches([...inside, ...(found.elsewhere ?? [])], 64)) {
    if ((await Promise.all(batch.map((file) => isThere(objects, file)))).includes(false)) return undefined;
  }
  return found;
}

/** Fails now on a newer or damaged record that the run would otherwise meet only after its work. */
export async function mustReadRecords(objects: ObjectReader, place: OutputPlace): Promise<void> {
  const found = await manifests.find(objects, manifestLocation(place));
  await journals.find(objects, journalLocation(place));
  if (found?.requires.some(({ path }) => path === POINTER_PATH)) await findPointer(objects, place.folder);
}

export async function refuseToOverwrite(objects: ObjectReader, destination: Destination): Promise<void> {
  const { folder, names } = destination;
  const ours = await ownPaths(objects, destination);
  for (const name of names) {
    if (ours.has(name) || !(await objects.stat(join(folder, name)))) continue;
    throw new InputError("output-in-use", `${join(folder, name)} exists, and Trainyard has no record of writing it`, {
      fix: "Choose another output folder, move the file away, or add --force to replace it.",
    });
  }
}
