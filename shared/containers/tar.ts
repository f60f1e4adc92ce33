/** Tar archives whose bytes follow from their entries alone: no times, and everything is root's. */
import type { BlobContent } from "../ports/containers.js";

export type TarEntry = { path: string; mode: number } & (
  | { type: "Directory" }
  | { type: "SymbolicLink"; target: string }
  | { type: "File"; size: number; content: BlobContent }
);

const BLOCK = 512;

export function tarFile(path: string, bytes: Buffer): TarEntry {
  return { type: "File", path, mode: 0o644, size: bytes.length, content: () => [bytes] };
}

export async function* tar(entries: AsyncIterable<TarEntry> | Iterable<TarEntry>): AsyncGenerator<Buffer> {
  const [{ Header }, { Pax }] = await Promise.all([import("tar/header"), import("tar/pax")]);
  for await (const entry of entries) {
    const { type, mode } = entry;
    const path = type === "Directory" ? `${entry.path}/` : entry.path;
    const size = type === "File" ? entry.size : 0;
    const linkpath = type === "SymbolicLink" ? entry.target : undefined;
    const block = Buffer.alloc(BLOCK);
    const needsPax = new Header({ type, path, mode, size, linkpath, uid: 0, gid: 0, mtime: new Date(0) }).encode(block);
    if (needsPax) yield new Pax({ path, size, linkpath }).encode();
    yield block;
    if (type !== "File") continue;
    yield* entry.content();
    if (size % BLOCK) yield Buffer.alloc(BLOCK - (size % BLOCK));
  }
  yield Buffer.alloc(2 * BLOCK);
}
