/** The one source archive that every function is deployed from. The same sources give the same bytes. */
import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";
import { zipSync } from "fflate";
import { bundle } from "./bundle.js";
import { type Lock, manifestAndLock } from "./lock.js";

/** Zip files hold local time, so this reads the same in every time zone. */
const FIXED_TIME = new Date(2000, 0, 1);
const UNIX = 3;
const READABLE_FILE = 0o100644 << 16;

const PROGRAMS = { "load-check-main": "functions/embeddings/load-check/load-check-main.ts" };

/** Loaded through `createRequire`, where the bundler cannot see it. */
const REQUIRED = ["typescript"];

export async function archiveBytes(root: string): Promise<Uint8Array> {
  const { files, packages } = await bundle(root, PROGRAMS);
  const ours = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8")) as Lock;
  const { manifest, lock } = manifestAndLock(ours, [...packages, ...REQUIRED].sort());
  const texts = {
    ...files,
    ...(await componentRuntime(root)),
    ".npmrc": "ignore-scripts=true\n",
    "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
    "package-lock.json": `${JSON.stringify(lock, null, 2)}\n`,
  };
  const entries = Object.entries(texts).sort(([a], [b]) => (a < b ? -1 : 1));
  return zipSync(Object.fromEntries(entries.map(([name, text]) => [name, Buffer.from(text)])), {
    mtime: FIXED_TIME,
    os: UNIX,
    attrs: READABLE_FILE,
  });
}

/** The modules that go into every component's main.mjs. They are compiled as for dist/, so both homes give one image. */
async function componentRuntime(root: string): Promise<Record<string, string>> {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ["functions/component/runtime/*.ts"],
    outdir: "runtime",
    target: "node20",
    write: false,
  });
  return Object.fromEntries(outputFiles.map(({ path, text }) => [`runtime/${basename(path)}`, text]));
}

/** Writes dist/functions.zip, whole or not at all, and gives its path. */
export async function writeArchive(root: string): Promise<string> {
  const path = join(root, "dist", "functions.zip");
  const draft = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, await archiveBytes(root));
  renameSync(draft, path);
  return path;
}
