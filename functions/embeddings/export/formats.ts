/** The vectors as other programs read them. */
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { pMapIterable } from "p-map";
import { encodeExample, frameRecord, loadNativeChecksum } from "../../../shared/tfrecord/index.js";
import type { Embeddings } from "../training/stored.js";
import { MOST_FLOAT_BYTES, writeFloat } from "./floats.js";

const ITEMS_A_PIECE = 2048;
const [COMMA, NEWLINE] = [0x2c, 0x0a];

function* pieces(count: number): Generator<number[]> {
  for (let first = 0; first < count; first += ITEMS_A_PIECE) {
    yield Array.from({ length: Math.min(ITEMS_A_PIECE, count - first) }, (_, at) => first + at);
  }
}

/** `id,v1,...,vd`, with no header. It is for programs, so an id is quoted where it must be and otherwise untouched. */
export async function* csv(ids: readonly string[], { dimensions, values }: Embeddings): AsyncGenerator<Uint8Array> {
  const numbersRoom = (1 + MOST_FLOAT_BYTES) * dimensions + 1;
  for (const items of pieces(ids.length)) {
    const cells = items.map((item) => quoted(ids[item] ?? ""));
    const bytes = Buffer.allocUnsafe(cells.reduce((room, cell) => room + 3 * cell.length + numbersRoom, 0));
    let end = 0;
    items.forEach((item, line) => {
      end += bytes.write(cells[line] ?? "", end);
      for (let at = item * dimensions; at < (item + 1) * dimensions; at++) {
        bytes[end++] = COMMA;
        end = writeFloat(bytes, end, values[at] ?? Number.NaN);
      }
      bytes[end++] = NEWLINE;
    });
    yield bytes.subarray(0, end);
  }
}

function quoted(id: string): string {
  return /[",\r\n]|^\s|\s$/.test(id) ? `"${id.replaceAll('"', '""')}"` : id;
}

/** The original's Examples, gzipped. Pieces are packed on other threads, and joined as members of one gzip file. */
export async function* tfrecords(ids: readonly string[], embeddings: Embeddings): AsyncGenerator<Uint8Array> {
  const { dimensions, values, biases } = embeddings;
  await loadNativeChecksum();
  const record = (item: number): Buffer =>
    frameRecord(
      encodeExample({
        item_Id: { bytes: [ids[item] ?? ""] },
        embedding: { float: values.subarray(item * dimensions, (item + 1) * dimensions) },
        bias: { float: [biases[item] ?? 0] },
      }),
    );
  const pack = (items: number[]): Promise<Buffer> => promisify(gzip)(Buffer.concat(items.map(record)), { level: 1 });
  yield* pMapIterable(pieces(ids.length), pack, { concurrency: 4 });
}
