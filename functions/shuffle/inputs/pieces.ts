/** Sharing the input among scatter tasks. A compressed file is one piece, and a large plain one is several. */
import pMap from "p-map";
import { z } from "zod";
import { sum } from "../../../shared/collections/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { frameSize, HEADER_BYTES } from "../../../shared/tfrecord/index.js";
import { LIMITS, shareOf } from "../limits.js";
import type { Surveyed } from "./survey.js";

export const piece = z.object({
  uri: z.string(),
  /** Of a plain file: the records that start from `start` up to `stop`. The last may run on towards `size`. */
  stretch: z.object({ start: z.int(), stop: z.int(), size: z.int() }).optional(),
});
export type Piece = z.infer<typeof piece>;

const TASKS_WANTED = 32;
const WINDOW_BYTES = 256 * 1024;
/** The work that each record makes, whatever its size, in bytes that would make as much. */
const RECORD_COST = 200;

/** The first sound header in a stretch. It may lie inside a record that holds TFRecords, which the scatter finds out. */
async function findHeader(objects: ObjectReader, uri: string, from: number, to: number): Promise<number | undefined> {
  for (let start = from; start < to; start += WINDOW_BYTES) {
    const length = Math.min(WINDOW_BYTES, to - start);
    const window = await objects.read(uri, { start, end: start + length + HEADER_BYTES });
    for (let at = 0; at < length; at++) if (frameSize(window, at) !== undefined) return start + at;
  }
  return undefined;
}

async function cut(objects: ObjectReader, { uri, size }: Surveyed, count: number): Promise<Piece[]> {
  const mark = (index: number): number => Math.floor((size / count) * index);
  const find = async (index: number): Promise<number | undefined> =>
    index === 0 ? 0 : findHeader(objects, uri, mark(index), mark(index + 1));
  const starts = (await pMap(Array(count).keys(), find, { concurrency: 16 })).filter((start) => start !== undefined);
  return starts.map((start, index) => ({ uri, stretch: { start, stop: starts[index + 1] ?? size, size } }));
}

/** Each task's pieces. A stretch has a task to itself. */
export async function shareOut(objects: ObjectReader, files: Surveyed[]): Promise<Piece[][]> {
  const workOf = ({ uncompressed, records }: Surveyed): number => uncompressed + records * RECORD_COST;
  const share = shareOf(sum(files.map(workOf)), TASKS_WANTED, LIMITS.scatterBytes);
  const tasks: Piece[][] = [];
  let open = { pieces: [] as Piece[], work: Number.POSITIVE_INFINITY };
  // The largest go first, so that no long task starts last.
  for (const file of files.toSorted((a, b) => workOf(b) - workOf(a))) {
    const work = workOf(file);
    if (file.plain && work > share * 1.5) {
      for (const one of await cut(objects, file, Math.ceil(work / share))) tasks.push([one]);
      continue;
    }
    if (open.work + work > share * 1.1 || open.pieces.length === LIMITS.filesPerTask) {
      open = { pieces: [], work: 0 };
      tasks.push(open.pieces);
    }
    open.pieces.push({ uri: file.uri });
    open.work += work;
  }
  return tasks;
}
