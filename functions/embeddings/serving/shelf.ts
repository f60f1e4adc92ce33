/** The versions that an instance keeps open between calls. */
import { join } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { MANIFEST } from "../../../shared/registry/files.js";
import { resolveVersion } from "../../../shared/registry/index.js";
import { type OpenVersion, openVersion } from "./version.js";

const MOST_OPEN = 3;

export class Shelf {
  /** By location, least recently used first. */
  private readonly open = new Map<string, { stamp: string; version: Promise<OpenVersion> }>();

  /** Every call looks at what is current, so a new version or a rollback serves from the very next one. */
  async take(objects: ObjectReader, location: string): Promise<OpenVersion> {
    const folder = await resolveVersion(objects, location);
    // A folder that is deleted and published again uses the same names for other vectors.
    const stamp = `${folder} ${(await objects.stat(join(folder, MANIFEST)))?.generation}`;
    const known = this.open.get(location);
    this.open.delete(location);
    for (const oldest of this.open.keys()) if (this.open.size >= MOST_OPEN) this.open.delete(oldest);
    const entry = known?.stamp === stamp ? known : { stamp, version: openVersion(objects, folder) };
    this.open.set(location, entry);
    try {
      return await entry.version;
    } catch (error) {
      if (this.open.get(location) === entry) this.open.delete(location);
      throw error;
    }
  }
}
