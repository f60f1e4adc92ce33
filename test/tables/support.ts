import { readFileSync } from "node:fs";
import { crc32, deflateRawSync } from "node:zlib";
import { FolderObjects } from "../../local/adapters/folders/index.js";
import { InputError } from "../../shared/errors/index.js";
import type { ByteRange } from "../../shared/ports/objects.js";
import { openTable, type TableOptions } from "../../shared/tables/index.js";
import { MemoryObjects } from "../simulation/memory-objects.js";

/** Streams in chunks of a chosen size, and counts the bytes that it hands out. */
export class ChunkedObjects extends FolderObjects {
  bytesRead = 0;

  constructor(private readonly chunkBytes = 64 * 1024) {
    super();
  }

  override async *stream(uri: string, range?: ByteRange): AsyncGenerator<Buffer> {
    for await (const chunk of super.stream(uri, range)) {
      for (let at = 0; at < chunk.length; at += this.chunkBytes) {
        this.bytesRead += Math.min(this.chunkBytes, chunk.length - at);
        yield chunk.subarray(at, at + this.chunkBytes);
      }
    }
  }
}

export const ID_AND_NAME = {
  id: { names: ["id", "user_id"], required: true, flag: "--id-column" },
  name: { names: ["name", "title"], required: true, flag: "--name-column" },
};

type ReadOptions = Partial<TableOptions<string>> & { chunkBytes?: number };

export function readPath(path: string, options: ReadOptions = {}) {
  return read(readFileSync(path), options);
}

/** The file has no extension, so every test also shows that the format is judged by content. */
export async function read(content: string | Uint8Array, { chunkBytes = 64 * 1024, ...options }: ReadOptions = {}) {
  const objects = new MemoryObjects();
  objects.stream = async function* (uri, range) {
    const bytes = await objects.read(uri, range);
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  };
  await objects.write("/table", content);
  const table = await openTable<string>(objects, "/table", { columns: ID_AND_NAME, ...options });
  const notes: string[] = [];
  const rows = (await collect(table.batches((text) => notes.push(text)))).flat();
  return { table, notes, rows, values: rows.map((row) => Object.values(row.cells)) };
}

export async function collect<Item>(items: AsyncIterable<Item>) {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** The InputError that the work fails with, as "code: message. fix". */
export async function refusal(work: Promise<unknown>) {
  try {
    await work;
  } catch (error) {
    if (error instanceof InputError) return `${error.code}: ${error.message}. ${error.fix}`;
    throw error;
  }
  throw new Error("It was not refused");
}

export function zip(files: Record<string, string | Uint8Array>, { method = 8, flags = 0x800 } = {}) {
  const fields = (...pairs: [bytes: number, value: number][]) =>
    Buffer.concat(
      pairs.map(([bytes, value]) => {
        const field = Buffer.alloc(bytes);
        field.writeUIntLE(value, 0, bytes);
        return field;
      }),
    );
  const [bodies, directory]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(content)];
    const packed = method === 8 ? deflateRawSync(data) : data;
    const sizes = fields([4, crc32(data)], [4, packed.length], [4, data.length], [2, name.length], [2, 0]);
    const facts = Buffer.concat([fields([2, 20], [2, flags], [2, method], [4, 0]), sizes]);
    const body = Buffer.concat([fields([4, 0x04034b50]), facts, name, packed]);
    bodies.push(body);
    directory.push(fields([4, 0x02014b50], [2, 20]), facts, fields([6, 0], [4, 0], [4, offset]), name);
    offset += body.length;
  }
  const listing = Buffer.concat(directory);
  const end = fields(
    [4, 0x06054b50],
    [4, 0],
    [2, bodies.length],
    [2, bodies.length],
    [4, listing.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...bodies, listing, end]);
}
