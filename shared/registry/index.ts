/** Published models and indexes: immutable version folders under `DIR/models`, and a pointer to the current one. */
import { z } from "zod";
import { InputError } from "../errors/index.js";
import { join, within } from "../locations/index.js";
import { notFound, type ObjectReader, type Objects } from "../ports/objects.js";
import { StoredFormat } from "../stored/index.js";
import { fillFolder, hashOf, MANIFEST, restoreFiles } from "./files.js";
import { findPointer, movePointer, POINTER_PATH, versionName } from "./pointer.js";

export const gate = z.object({ name: z.string(), passed: z.boolean(), detail: z.string() });
export type Gate = z.infer<typeof gate>;

const version = z.object({
  version: versionName,
  /** A digest of everything that decides the version's files and verdict, apart from the baseline. */
  key: z.string(),
  /** The version that was current when the gates were judged. */
  baseline: versionName.optional(),
  pipeline: z.string(),
  run: z.string(),
  created: z.iso.datetime(),
  files: z.array(z.object({ path: z.string(), size: z.int(), sha256: z.string().optional() })),
  inputs: z.record(z.string(), z.unknown()),
  metrics: z.record(z.string(), z.unknown()),
  gates: z.array(gate),
});
export type Version = z.infer<typeof version>;

export interface Candidate extends Pick<Version, "key" | "pipeline" | "run" | "created" | "inputs" | "metrics"> {
  /** Where each of the version's files is now, by its name in the version folder. */
  files: Record<string, string>;
  /** Records each file's hash, for a promotion to check. Files that carry checksums of their own can do without. */
  hashed?: boolean;
  judge(baseline: Version | undefined): Gate[];
}

const versions = new StoredFormat("version manifest", 1, version);

const numberOf = (name: string): number => Number(name.slice(1));

export function versionFolder(out: string, name: string): string {
  return join(out, "models", name);
}

/** The registry's own files that a published version relies on. */
export function versionRecords(out: string, published: Pick<Version, "version" | "gates">): string[] {
  return [
    join(versionFolder(out, published.version), MANIFEST),
    ...(passed(published) ? [join(out, POINTER_PATH)] : []),
  ];
}

export function passed({ gates }: Pick<Version, "gates">): boolean {
  return gates.every((one) => one.passed);
}

/** Oldest first. A folder without its manifest was never finished, and is no version. */
export async function listVersions(objects: ObjectReader, out: string): Promise<Version[]> {
  const found: Version[] = [];
  for await (const { uri } of objects.list(join(out, "models"))) {
    const name = /^(v\d+)\/manifest\.json$/.exec(within(join(out, "models"), uri) ?? "")?.[1];
    if (name) found.push({ ...(await versions.read(objects, uri)), version: name });
  }
  return found.sort((a, b) => numberOf(a.version) - numberOf(b.version));
}

/** The manifest in a version's folder. */
export function readVersion(objects: ObjectReader, folder: string): Promise<Version> {
  return versions.read(objects, join(folder, MANIFEST));
}

export async function currentVersion(objects: ObjectReader, out: string): Promise<Version | undefined> {
  const name = (await findPointer(objects, out))?.value.version;
  return name ? versions.find(objects, join(versionFolder(out, name), MANIFEST)) : undefined;
}

export function nothingPublished(location: string): InputError {
  return new InputError("no-version", `Nothing has been published in ${location}`, {
    fix: "Give the folder that was the run's --out.",
  });
}

/** The version folder that a user means by `location`: that folder itself, or the current version under it. */
export async function resolveVersion(objects: ObjectReader, location: string): Promise<string> {
  const pointer = await findPointer(objects, location);
  if (pointer) return versionFolder(location, pointer.value.version);
  if (await objects.stat(join(location, MANIFEST))) return location;
  const newest = (await listVersions(objects, location)).at(-1);
  throw newest
    ? new InputError("no-current-version", `No version in ${location} has passed its gates`, {
        fix: `To use one all the same, name its folder: ${versionFolder(location, newest.version)}`,
      })
    : nothingPublished(location);
}

/**
 * Stores a version, and makes it current if every gate passes. The caller holds the destination's lease. Publishing
 * the same candidate again finds the first one, so neither a retry nor a forced run adds a version, unless the bytes
 * differ.
 */
export async function publishVersion(objects: Objects, out: string, candidate: Candidate): Promise<Version> {
  const { files, hashed, judge, ...facts } = candidate;
  const pointer = await findPointer(objects, out);
  const known = await listVersions(objects, out);
  const current = known.find((one) => one.version === pointer?.value.version);
  const sources = await Promise.all(
    Object.entries(files).map(async ([path, from]) => {
      const info = await objects.stat(from);
      if (!info) throw notFound(from);
      return { path, from, size: info.size, ...(hashed && { sha256: await hashOf(objects, from) }) };
    }),
  );

  let published: Version | undefined;
  for (const one of [current, ...known.filter(({ baseline }) => baseline === current?.version)]) {
    if (published || one?.key !== candidate.key) continue;
    if (await restoreFiles(objects, versionFolder(out, one.version), one.files, sources)) published = one;
  }
  for (let number = numberOf(known.at(-1)?.version ?? "v0") + 1; !published; number++) {
    const folder = versionFolder(out, `v${number}`);
    if (!(await fillFolder(objects, folder, sources))) continue;
    const stored = await versions.create(objects, join(folder, MANIFEST), {
      version: `v${number}`,
      ...facts,
      baseline: current?.version,
      files: sources.map(({ from: _from, ...file }) => file),
      gates: judge(current),
    });
    if (stored.key === candidate.key) published = stored;
  }

  const name = published.version;
  if (passed(published) && name !== current?.version) await movePointer(objects, out, pointer, { version: name });
  return published;
}
