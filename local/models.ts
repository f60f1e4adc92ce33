/** The published versions in a run's output folder: image models and embeddings alike. */
import { openVersion } from "../functions/embeddings/serving/version.js";
import { listVersions, nothingPublished, passed, type Version, versionFolder } from "../shared/registry/index.js";
import { findPointer } from "../shared/registry/pointer.js";
import { type Promotion, promote, rollBack, type Trial } from "../shared/registry/promote.js";
import { toLocation } from "./home.js";
import { localObjects } from "./ports.js";

export interface ModelVersion extends Omit<Version, "key"> {
  /** A `kept` version passed its gates, and is not current. */
  status: "current" | "kept" | "refused";
  folder: string;
}

/** Newest first. */
export async function listModels(out: string): Promise<ModelVersion[]> {
  const [objects, folder] = [localObjects(), toLocation(out)];
  const current = (await findPointer(objects, folder))?.value.version;
  const versions = await listVersions(objects, folder);
  if (versions.length === 0) throw nothingPublished(folder);
  return versions.reverse().map(({ key: _key, ...one }) => ({
    ...one,
    status: one.version === current ? "current" : passed(one) ? "kept" : "refused",
    folder: versionFolder(folder, one.version),
  }));
}

/** Not even force may stop the serving: an index must be there, and pass its checksums. */
const trial: Trial = async (folder, { pipeline }) => pipeline === "embeddings" && openVersion(localObjects(), folder);

/** Makes a version current. One that a gate refused needs `force`. */
export function promoteModel(out: string, version: string, { force = false } = {}): Promise<Promotion> {
  return promote(localObjects(), toLocation(out), version, force, trial);
}

/** Goes back to the version that was current before the present one. */
export function rollBackModel(out: string): Promise<Promotion> {
  return rollBack(localObjects(), toLocation(out), trial);
}
