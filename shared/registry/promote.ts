/** Moving the pointer by hand. It takes no lease: a run that finds the pointer moved judges its version again. */
import { InputError } from "../errors/index.js";
import { join } from "../locations/index.js";
import type { Objects } from "../ports/objects.js";
import { someOf } from "../text/index.js";
import { hashOf } from "./files.js";
import { listVersions, nothingPublished, passed, type Version, versionFolder } from "./index.js";
import { findPointer, movePointer } from "./pointer.js";

export interface Promotion {
  current: string;
  /** What was current before, if anything was. */
  previous?: string;
}

/** Fails if the version in this folder could not serve. */
export type Trial = (folder: string, version: Version) => Promise<unknown>;

export const LONGEST_HISTORY = 100;

/** Makes a version current. One that a gate refused needs `force`. */
export async function promote(
  objects: Objects,
  out: string,
  name: string,
  force: boolean,
  trial?: Trial,
): Promise<Promotion> {
  const pointer = await findPointer(objects, out);
  const version = await usableVersion(objects, out, /^\d+$/.test(name) ? `v${name}` : name);
  const previous = pointer?.value.version;
  if (version.version === previous) return { current: previous, previous };
  await trial?.(versionFolder(out, version.version), version);
  if (!passed(version) && !force) {
    const reasons = version.gates.flatMap((gate) => (gate.passed ? [] : gate.detail));
    throw new InputError("refused-version", `${version.version} was refused. ${reasons.join(" ")}`, {
      fix: "Add --force to make it current all the same.",
    });
  }
  const earlier = previous ? [previous, ...(pointer.value.earlier ?? [])].slice(0, LONGEST_HISTORY) : undefined;
  await movePointer(objects, out, pointer, { version: version.version, earlier });
  return { current: version.version, previous };
}

/** Goes back to the version that was current before the present one. */
export async function rollBack(objects: Objects, out: string, trial?: Trial): Promise<Promotion> {
  const pointer = await findPointer(objects, out);
  const known = await listVersions(objects, out);
  if (known.length === 0) throw nothingPublished(out);
  const previous = pointer?.value.version;
  const [name = known.find(({ version }) => version === previous)?.baseline, ...earlier] = pointer?.value.earlier ?? [];
  if (!name) {
    throw new InputError("no-earlier-version", `No version in ${out} was current before ${previous ?? "now"}`, {
      fix: `Choose one with "trainyard models promote". There are: ${names(known)}.`,
    });
  }
  const version = await usableVersion(objects, out, name);
  await trial?.(versionFolder(out, name), version);
  await movePointer(objects, out, pointer, { version: name, earlier: earlier.length > 0 ? earlier : undefined });
  return { current: name, previous };
}

async function usableVersion(objects: Objects, out: string, name: string): Promise<Version> {
  const known = await listVersions(objects, out);
  if (known.length === 0) throw nothingPublished(out);
  const found = known.find(({ version }) => version === name);
  if (!found)
    throw new InputError("no-version", `${out} has no version ${name}`, { fix: `Promote one of: ${names(known)}.` });
  for (const { path, size, sha256 } of found.files) {
    const file = join(versionFolder(out, name), path);
    if ((await objects.stat(file))?.size === size && (!sha256 || (await hashOf(objects, file)) === sha256)) continue;
    throw new InputError("damaged-version", `${file} is missing or has been changed`, {
      fix: "Put the file back, or promote another version.",
    });
  }
  return found;
}

function names(versions: readonly Version[]): string {
  return someOf(versions.map(({ version }) => version).reverse(), 10);
}
