/** The only files that the server hands out: those that a run's manifest lists in its own destination. */
import { realpath } from "node:fs/promises";
import type { OutputPlace } from "../../../shared/define/pipeline.js";
import { hasScheme, join } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { type Manifest, manifestLocation, manifests } from "../../../shared/runs/manifest.js";
import { unlessUnreadable } from "../../../shared/stored/index.js";
import { toLocation } from "../../home.js";

/** A destination in a bucket is not read: the page would spend the user's credentials unasked. */
export async function findManifest(objects: ObjectReader, place?: OutputPlace): Promise<Manifest | undefined> {
  if (!place || hasScheme(place.folder)) return undefined;
  return unlessUnreadable(manifests.find(objects, manifestLocation(place)));
}

export function listsFile({ files, requires }: Manifest, path: string): boolean {
  return [files, requires].some((listed) => listed.some((file) => file.path === path));
}

/** Whether `path` exists under `folder`, and is reached from there through no symbolic link. */
export async function isReallyUnder(folder: string, path: string): Promise<boolean> {
  try {
    const [root, real] = await Promise.all([realpath(folder), realpath(join(folder, path))]);
    return toLocation(real).normalize() === join(toLocation(root), path).normalize();
  } catch {
    return false;
  }
}
