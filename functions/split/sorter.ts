/** Sorts more lines than memory holds. A small set never leaves memory, so it costs no file and no database. */
import { randomUUID } from "node:crypto";
import { StringDecoder } from "node:string_decoder";
import { join } from "../../shared/locations/index.js";
import type { ObjectReader, Objects } from "../../shared/ports/objects.js";

export interface SorterLimits {
  /** Roughly the bytes of memory at which the lines are spilled. */
  held: number;
  /** The most files that are merged at once. */
  open: number;
}

/** A line is made of several strings until it is sorted. */
const LINE_OVERHEAD = 128;
const BATCH_LINES = 500;
const READ_BYTES = 16_384;

export class Sorter {
  private lines: string[] = [];
  private held = 0;
  /** The sorted files, by how many merges have gone into them. */
  private readonly levels: string[][] = [];

  constructor(
    private readonly objects: Objects,
    private readonly scratch: string,
    private readonly limits: SorterLimits = { held: 8e6, open: 32 },
  ) {}

  /** The line holds no line break. */
  add(line: string): void {
    this.lines.push(line);
    this.held += line.length + LINE_OVERHEAD;
  }

  /** Call between batches of `add`. */
  async spillIfFull(): Promise<void> {
    if (this.held < this.limits.held) return;
    let batches = inSlices(this.lines.sort());
    [this.lines, this.held] = [[], 0];
    for (let level = 0; ; level++) {
      const uri = join(this.scratch, "sorting", randomUUID());
      await this.objects.write(uri, asText(batches));
      const files = [...(this.levels[level] ?? []), uri];
      this.levels[level] = files.length < this.limits.open ? files : [];
      if (files.length < this.limits.open) return;
      batches = merge(files.map((file) => readLines(this.objects, file)));
    }
  }

  /** In batches. It may be read any number of times, also at once. */
  sorted(): AsyncGenerator<string[]> {
    const spilled = this.levels.flat().map((file) => readLines(this.objects, file));
    return merge([inSlices(this.lines.sort()), ...spilled]);
  }
}

async function* inSlices(lines: string[]): AsyncGenerator<string[]> {
  for (let at = 0; at < lines.length; at += BATCH_LINES) yield lines.slice(at, at + BATCH_LINES);
}

export async function* asText(batches: AsyncIterable<string[]>): AsyncGenerator<string> {
  for await (const lines of batches) if (lines.length > 0) yield `${lines.join("\n")}\n`;
}

/** No batch is empty. */
export async function* readLines(objects: ObjectReader, uri: string): AsyncGenerator<string[]> {
  const decoder = new StringDecoder();
  let rest = "";
  for await (const chunk of objects.stream(uri)) {
    // Text that is soon used up dies young. A whole chunk's would reach the old heap, and swell it.
    for (let at = 0; at < chunk.length; at += READ_BYTES) {
      const lines = (rest + decoder.write(chunk.subarray(at, at + READ_BYTES))).split("\n");
      rest = lines.pop() ?? "";
      if (lines.length > 0) yield lines;
    }
  }
}

/** Merges by halves, so that a line meets only a few comparisons however many sources there are. */
async function* merge(sources: Array<AsyncGenerator<string[]>>): AsyncGenerator<string[]> {
  if (sources.length <= 1) return yield* sources[0] ?? [];
  const half = sources.length >> 1;
  const [left, right] = [merge(sources.slice(0, half)), merge(sources.slice(half))];
  const next = async (source: AsyncGenerator<string[]>): Promise<string[]> => (await source.next()).value ?? [];
  try {
    let [a, b] = [await next(left), await next(right)];
    let [i, j] = [0, 0];
    while (a.length > 0 && b.length > 0) {
      const merged: string[] = [];
      while (i < a.length && j < b.length && merged.length < BATCH_LINES) {
        merged.push(((a[i] ?? "") <= (b[j] ?? "") ? a[i++] : b[j++]) ?? "");
      }
      yield merged;
      if (i === a.length) [a, i] = [await next(left), 0];
      if (j === b.length) [b, j] = [await next(right), 0];
    }
    yield* inSlices([...a.slice(i), ...b.slice(j)]);
    yield* left;
    yield* right;
  } finally {
    await Promise.all([left.return(undefined), right.return(undefined)]);
  }
}
