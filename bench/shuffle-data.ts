/** Generated examples for the shuffle's benchmark. No two are alike. */
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { inBatches } from "../shared/collections/index.js";
import { encodeExample, frameRecord, loadNativeChecksum } from "../shared/tfrecord/index.js";

const [HEIGHT, WIDTH, CHANNELS] = [100, 221, 7];
const REFERENCE_ROWS = 5;
const BASES = [250, 180, 100, 30];
const QUALITIES = [254, 247, 241, 234, 228, 222, 209, 196, 171, 139, 95, 50];

/** Mulberry32: a whole number below `bound` at each call. */
function randomFrom(seed: number): (bound: number) => number {
  let state = seed;
  return (bound) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % bound;
  };
}

/** A pileup as DeepVariant draws it: the reference, a row for each read, and zeros. Real ones compress as these do. */
export function pileupExample(index: number): Buffer {
  const random = randomFrom(Math.imul(index + 1, 0x9e3779b1));
  const image = Buffer.alloc(HEIGHT * WIDTH * CHANNELS);
  const reference = Array.from({ length: WIDTH }, () => BASES[random(4)] ?? 0);
  const reads = 25 + random(40);
  for (let row = 0; row < REFERENCE_ROWS + reads; row++) {
    const isRead = row >= REFERENCE_ROWS;
    const start = isRead ? 10 + Math.floor(((row - REFERENCE_ROWS) * 100) / reads) : 0;
    const pixel = isRead
      ? [0, 0, random(3) ? 254 : 122, random(2) ? 70 : 240, random(2) ? 152 : 254, 50, 80 + random(60)]
      : [0, 254, 254, 70, 152, 50, 254];
    for (let column = start; column < (isRead ? start + 101 : WIDTH); column++) {
      pixel[0] = (isRead && random(100) === 0 ? BASES[random(4)] : reference[column]) ?? 0;
      if (isRead) pixel[1] = QUALITIES[Math.min(random(12), random(12), random(12))] ?? 0;
      pixel[5] = pixel[0] === reference[column] ? 50 : 254;
      image.set(pixel, (row * WIDTH + column) * CHANNELS);
    }
  }
  return encodeExample({
    "image/encoded": { bytes: [image] },
    "image/shape": { int64: [HEIGHT, WIDTH, CHANNELS] },
    label: { int64: [random(3)] },
    locus: { bytes: [`chr1:${index * 601}-${index * 601}`] },
  });
}

/** About 200 bytes of tabular features, half of them random floats, which hardly compress. */
export function smallExample(index: number): Buffer {
  const random = randomFrom(Math.imul(index + 1, 0x9e3779b1));
  return encodeExample({
    id: { bytes: [`row-${index}`] },
    label: { int64: [random(3)] },
    counts: { int64: Array.from({ length: 12 }, () => random(300)) },
    measures: { float: Array.from({ length: 25 }, () => random(2 ** 24) / 2 ** 24) },
  });
}

/** Writes the examples numbered from `first` as one gzip file. */
export async function writeExamples(
  path: string,
  make: (index: number) => Buffer,
  first: number,
  count: number,
): Promise<void> {
  await loadNativeChecksum();
  async function* chunks(): AsyncGenerator<Buffer> {
    for await (const batch of inBatches(Array(count).keys(), Math.ceil(2 ** 20 / make(first).length))) {
      yield Buffer.concat(batch.map((index) => frameRecord(make(first + index))));
    }
  }
  await pipeline(chunks(), createGzip({ chunkSize: 2 ** 20 }), createWriteStream(path));
}
