import { Workspace } from "../../../shared/wasm/index.js";
import { type ScanKernels, scanKernels } from "./kernels/scan.js";
import type { Vectors } from "./types.js";

export interface Scored {
  item: number;
  score: number;
}

/** Better first, and the earlier item among equals. */
export function byScore(a: Scored, b: Scored): number {
  return b.score - a.score || a.item - b.item;
}

export interface Scan {
  /** Of unit length. */
  query: Float32Array;
  /** Only items that score at least this are visited. A visit may raise it, and Infinity ends the scan. */
  floor: number;
  visit(item: number, score: number): void;
}

/** Scans take turns on this many bytes of vectors, which stay in the cache meanwhile. */
const TILE_BYTES = 256_000;
/** A vector shorter than this has no direction that single precision can hold. */
const LEAST_LENGTH = 1e-30;

/** Exact cosines between queries and a catalog's vectors. A zero vector has no cosine, and is never found. */
export class Cosines {
  /** `fill` writes the vectors in place, so that a large catalog is not held twice. */
  static async open(
    { count, dimensions }: Omit<Vectors, "values">,
    fill: (values: Float32Array) => void | Promise<void>,
  ): Promise<Cosines> {
    const workspace = new Workspace(4 * (count + 1) * (dimensions + 1));
    const values = workspace.floats(count * dimensions + 3).subarray(0, -3);
    await fill(values);
    return new Cosines({ count, dimensions, values }, await scanKernels(dimensions).open(workspace), workspace);
  }

  static of(vectors: Vectors): Promise<Cosines> {
    return Cosines.open(vectors, (values) => values.set(vectors.values));
  }

  /** The reciprocal of each vector's length. NaN for a zero vector, so that it fails every comparison. */
  private readonly scales: Float32Array;
  private readonly query: Float32Array;
  private readonly out: Float32Array;

  private constructor(
    readonly vectors: Vectors,
    private readonly kernels: ScanKernels,
    workspace: Workspace,
  ) {
    const { count, dimensions, values } = vectors;
    this.scales = workspace.floats(count);
    this.query = workspace.floats(dimensions + 3);
    this.out = workspace.floats(1);
    for (let item = 0; item < count; item++) {
      const length = lengthOf(values, item * dimensions, dimensions);
      this.scales[item] = length > LEAST_LENGTH ? 1 / length : Number.NaN;
    }
  }

  hasDirection(item: number): boolean {
    return (this.scales[item] as number) > 0;
  }

  /** The mean of some items' vectors; zeros for none. */
  mean(items: ArrayLike<number>): Float32Array {
    const { dimensions, values } = this.vectors;
    const mean = new Float32Array(dimensions);
    for (let axis = 0; axis < dimensions && items.length > 0; axis++) {
      let total = 0;
      for (let at = 0; at < items.length; at++) total += values[(items[at] as number) * dimensions + axis] as number;
      mean[axis] = total / items.length;
    }
    return mean;
  }

  /** Their mean at unit length, unless it is zero. */
  direction(items: ArrayLike<number>): Float32Array | undefined {
    const mean = this.mean(items);
    const length = lengthOf(mean, 0, mean.length);
    if (!(length > LEAST_LENGTH)) return undefined;
    for (let axis = 0; axis < mean.length; axis++) (mean[axis] as number) /= length;
    return mean;
  }

  /** Those of the items that have a cosine with the query. */
  score(query: Float32Array, items: Iterable<number>): Scored[] {
    this.query.set(query);
    const scored: Scored[] = [];
    for (const item of items) {
      const found = this.next(item, item + 1, Number.NEGATIVE_INFINITY) === item;
      if (found) scored.push({ item, score: this.out[0] as number });
    }
    return scored;
  }

  /** Each scan visits items in ascending order. */
  scan(scans: readonly Scan[]): void {
    const { count, dimensions } = this.vectors;
    const tile = Math.ceil(TILE_BYTES / (4 * dimensions));
    for (let from = 0; from < count; from += tile) {
      const to = Math.min(count, from + tile);
      for (const scan of scans) {
        this.query.set(scan.query);
        for (let item = from; scan.floor < Number.POSITIVE_INFINITY; item++) {
          item = this.next(item, to, scan.floor);
          if (item === to) break;
          scan.visit(item, this.out[0] as number);
        }
      }
    }
  }

  /** The `size` nearest items to each query, best first. */
  nearest(queries: readonly Float32Array[], size: number): Scored[][] {
    const scans = queries.map((query) => ({
      query,
      floor: Number.NEGATIVE_INFINITY,
      best: [] as Scored[],
      visit(item: number, score: number): void {
        if (score === this.floor || this.best.push({ item, score }) < 2 * size) return;
        this.best.sort(byScore).length = size;
        this.floor = this.best.at(-1)?.score ?? Number.POSITIVE_INFINITY;
      },
    }));
    this.scan(scans);
    return scans.map(({ best }) => best.sort(byScore).slice(0, size));
  }

  private next(from: number, to: number, floor: number): number {
    const { query, vectors, scales, out } = this;
    return this.kernels.next(
      from,
      to,
      floor,
      query.byteOffset,
      vectors.values.byteOffset,
      scales.byteOffset,
      out.byteOffset,
    );
  }
}

function lengthOf(values: Float32Array, from: number, size: number): number {
  let squares = 0;
  for (let at = from; at < from + size; at++) squares += (values[at] as number) * (values[at] as number);
  return Math.sqrt(squares);
}
