/** The stored lookup and index. `index.json` is written last, and holds the others' sizes and checksums. */
import { crc32 } from "node:zlib";
import { z } from "zod";
import { InputError } from "../../../shared/errors/index.js";
import type { Objects } from "../../../shared/ports/objects.js";
import { StoredFormat } from "../../../shared/stored/index.js";

export const DESCRIPTION = "index.json";
/** A JSON array of strings. */
export const IDS = "ids.json";
/** The vectors as trained, in the ids' order: little-endian 32-bit floats, and nothing else. */
export const VECTORS = "vectors.f32";
/** usearch's file of the unit vectors, keyed by position. */
export const GRAPH = "graph.usearch";

const seal = z.object({ bytes: z.int().nonnegative(), crc32: z.int() });
export type Seal = z.infer<typeof seal>;

export const description = new StoredFormat(
  "similar-items index",
  1,
  z
    .object({
      count: z.int().nonnegative(),
      dimensions: z.int().positive(),
      ids: seal,
      vectors: seal,
      graph: seal.extend({ breadth: z.int().positive() }).optional(),
    })
    .refine(({ count, dimensions, vectors }) => vectors.bytes === 4 * count * dimensions),
);

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export async function writeSealed(objects: Objects, uri: string, content: Chunks): Promise<Seal> {
  const found = { bytes: 0, crc32: 0 };
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of content) {
      extend(found, chunk);
      yield chunk;
    }
  }
  await objects.write(uri, counted());
  return found;
}

/** Fails unless the content is what was written. Copies it too, when given somewhere of the right size. */
export async function checkSealed(uri: string, expected: Seal, content: Chunks, into?: Uint8Array): Promise<void> {
  const found = { bytes: 0, crc32: 0 };
  for await (const chunk of content) {
    if (found.bytes + chunk.length <= expected.bytes) into?.set(chunk, found.bytes);
    extend(found, chunk);
  }
  if (found.bytes !== expected.bytes || found.crc32 !== expected.crc32) throw changed(uri);
}

export function changed(uri: string): InputError {
  return new InputError("damaged-file", `${uri} has changed since it was written`, {
    fix: "Restore the file, or build a new version with --force.",
  });
}

function extend(seal: Seal, chunk: Uint8Array): void {
  // zlib takes a buffer with no memory behind it as a request for the starting value.
  if (chunk.length > 0) seal.crc32 = crc32(chunk, seal.crc32);
  seal.bytes += chunk.length;
}
