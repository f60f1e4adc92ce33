import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../shared/errors/index.js";

export interface Manifest {
  /** Folders, and after a `!` what to leave out of them. */
  files: string[];
  devDependencies: Record<string, string>;
}

const DEPLOYED = ["dist/infra/index.js", "dist/functions.zip"];

/**
 * This copy of Trainyard as an npm tarball. `npm pack` would not do: some versions run `prepare` even with
 * --ignore-scripts, and an installed package has nothing to build from.
 */
export async function packCopy(root: string, { files }: Manifest): Promise<Uint8Array> {
  const missing = DEPLOYED.find((path) => !existsSync(join(root, path)));
  if (missing) {
    throw new InputError("not-built", `${join(root, missing)} is missing`, { fix: `Run "npm run build" in ${root}` });
  }
  const { create } = await import("tar");
  const paths = ["package.json", "README.md", "LICENSE", ...files].filter((path) => existsSync(join(root, path)));
  const filter = (path: string, stats: object): boolean => {
    // pnpm installs files of equal content as hard links, which npm would not unpack.
    Object.assign(stats, { nlink: 1 });
    return !files.includes(`!${path}`);
  };
  return create({ cwd: root, prefix: "package", gzip: true, portable: true, noMtime: true, filter }, paths).concat();
}
