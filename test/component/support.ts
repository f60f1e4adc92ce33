import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { Header, type HeaderData } from "tar";
import { compile, readTypes } from "../../functions/component/compile.js";
import type { ComponentRequest } from "../../functions/component/request.js";
import { withSource } from "../../functions/component/source/open.js";
import { FolderObjects } from "../../local/adapters/folders/index.js";
import { InputError } from "../../shared/errors/index.js";
import { tempFolder } from "../support/folders.js";

export type Files = Record<string, string | Uint8Array>;
type Options = Partial<Pick<ComponentRequest, "export" | "name" | "entry" | "root">>;

export function compileAt(source: string, options: Options = {}) {
  return withSource({ source, ...options }, new FolderObjects(), (opened) => compile(opened, options));
}

/** `fn.ts` is given as its text or among other files. */
function entryOf(files: Files | string) {
  return join(tempFolder(typeof files === "string" ? { "fn.ts": files } : files), "fn.ts");
}

export function compiled(files: Files | string, options?: Options) {
  return compileAt(entryOf(files), options);
}

/** Reads `fn.ts` and bundles nothing. The name is as the source spells it. */
export function signatureOf(files: Files | string) {
  return withSource(
    { source: entryOf(files) },
    new FolderObjects(),
    async (source) => readTypes(source, "default").signature,
  );
}

export async function refusal(work: Promise<unknown>): Promise<InputError> {
  const thrown = await work.then(
    () => new Error("It was accepted"),
    (error: unknown) => error,
  );
  if (thrown instanceof InputError) return thrown;
  throw thrown;
}

/** Runs main.mjs in a folder that holds nothing else. */
export function runProgram(program: string, ...args: string[]) {
  const folder = tempFolder({ "main.mjs": program });
  const { status, stdout, stderr } = spawnSync(process.execPath, ["main.mjs", ...args], {
    cwd: folder,
    encoding: "utf8",
    timeout: 100_000,
  });
  return { status, stdout, stderr, folder };
}

export function npmPackage(name: string, files: Record<string, string>, manifest: object = {}): Files {
  const all = { "package.json": JSON.stringify({ name, version: "1.2.3", ...manifest }), ...files };
  return Object.fromEntries(Object.entries(all).map(([path, text]) => [`node_modules/${name}/${path}`, text]));
}

export type TarMember = [path: string, content: string, header?: HeaderData];

/** A gzipped tar with exactly these headers, which no careful packer would write. */
export function tarOf(...members: TarMember[]): Buffer {
  const blocks = members.flatMap(([path, content, given]) => {
    const header = new Header({ path, type: "File", mode: 0o644, size: Buffer.byteLength(content), ...given });
    header.encode();
    return [header.block as Buffer, Buffer.from(content), Buffer.alloc(-Buffer.byteLength(content) & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

export function zipOf(files: Files): Uint8Array {
  const entries = Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]);
  return zipSync(Object.fromEntries(entries), { mtime: new Date(2000, 0, 1) });
}
