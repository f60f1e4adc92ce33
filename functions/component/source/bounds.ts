import { realpathSync } from "node:fs";
import { join, parent, within } from "../../../shared/locations/index.js";
import { isFile, isFolder } from "./entry.js";

/** With every link followed, or undefined if nothing is there. */
export function realPath(path: string): string | undefined {
  try {
    return withSlashes(realpathSync.native(path));
  } catch {
    return undefined;
  }
}

export function withSlashes(path: string): string {
  return process.platform === "win32" ? path.replaceAll("\\", "/") : path;
}

/** A folder and each one above it, nearest first. */
export function ancestors(folder: string): string[] {
  const above = parent(folder);
  return above === folder || above === "." ? [folder] : [folder, ...ancestors(above)];
}

/** The project that a folder is part of. */
export function projectOf(folder: string): string {
  const nearest = (name: string): string | undefined => ancestors(folder).find((one) => isFile(join(one, name)));
  return nearest("package.json") ?? nearest("tsconfig.json") ?? folder;
}

/** Where Node would find packages for a file in `folder`. Any of them may be a link to a shared installation. */
export function packageFoldersOf(folder: string): string[] {
  return ancestors(folder)
    .map((one) => join(one, "node_modules"))
    .flatMap((one) => (isFolder(one) && realPath(one)) || []);
}

/** The files that a source consists of. Every folder is a real path. */
export class Bounds {
  constructor(
    readonly root: string,
    private readonly packageFolders: readonly string[] = [],
  ) {}

  /** A name for a file of the source that does not depend on where the source is, or undefined for any other file. */
  nameOf(path: string): string | undefined {
    const real = realPath(path);
    if (!real) return undefined;
    const folder = this.packageFolders.find((one) => within(one, real));
    return within(this.root, real) ?? (folder && `node_modules/${within(folder, real)}`);
  }
}
