import { availableParallelism, homedir } from "node:os";
import { resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../shared/errors/index.js";
import { hasScheme, join } from "../shared/locations/index.js";
import type { Objects } from "../shared/ports/objects.js";
import type { Settings } from "../shared/settings/index.js";

export interface HomeOptions {
  /** The folder for local state. By default `TRAINYARD_HOME`, or else `.trainyard` in the working folder. */
  home?: string;
  /** How many worker processes may run. By default, one a core. */
  workers?: number;
}

/** A path from the user as a location: absolute, with forward slashes. A URI is left as it is. */
export function toLocation(path: string, folder = process.cwd()): string {
  const plain = path.startsWith("file:") ? fileURLToPath(path) : path;
  if (plain.startsWith("gs://")) return join(plain);
  // No shell has expanded the ~ in a request file, or in --out=~/results.
  const own = plain.replace(/^~(?=$|[/\\])/, homedir);
  return hasScheme(own) ? own : resolve(folder, own).replaceAll(sep, "/");
}

/** The layout of the local state folder, all of which is safe to delete. */
export class Home {
  readonly folder: string;
  readonly settings: Settings;
  readonly executions: string;
  readonly warehouse: string;
  /** The dev server's own records. */
  readonly dev: string;

  constructor({ home = process.env.TRAINYARD_HOME || ".trainyard", workers = availableParallelism() }: HomeOptions) {
    if (!Number.isInteger(workers) || workers < 1) {
      throw new InputError("bad-request", "--workers must be a whole number, at least 1", {
        fix: "Leave it out to use every core.",
      });
    }
    this.folder = toLocation(home);
    // Old files in here are deleted, so its name must be one that no folder of the user's has.
    this.settings = { state: this.folder, scratch: join(this.folder, "trainyard-scratch"), workers };
    this.executions = join(this.settings.scratch, "executions");
    this.warehouse = join(this.settings.scratch, "warehouse");
    this.dev = join(this.folder, "trainyard-dev");
  }

  async hideFromGit(objects: Objects): Promise<void> {
    const file = join(this.folder, ".gitignore");
    if (this.folder.endsWith("/.trainyard") && !(await objects.stat(file))) await objects.write(file, "*\n");
  }
}
