import { z } from "zod";
import { StoredFormat } from "../../../shared/stored/index.js";
import type { Vectors } from "../maths/index.js";

const spread = z.object({ min: z.number(), max: z.number(), mean: z.number(), deviation: z.number() });

export const statistics = z.object({
  /** Ids, and whole vectors. They differ only in a damaged set. */
  items: z.int(),
  vectors: z.int(),
  dimensions: z.int(),
  repeatedIds: z.int(),
  /** Vectors with a value that is NaN or infinite. The spreads leave them out. */
  notFinite: z.int(),
  zeroVectors: z.int(),
  /** Of the vectors' lengths, and of each dimension's values. */
  length: spread,
  byDimension: z.array(spread),
});
export type Statistics = z.infer<typeof statistics>;

export const storedStatistics = new StoredFormat("file of statistics", 1, statistics);

class Spread {
  private count = 0;
  private mean = 0;
  private squares = 0;
  private min = Number.POSITIVE_INFINITY;
  private max = Number.NEGATIVE_INFINITY;

  add(value: number): void {
    const step = value - this.mean;
    this.mean += step / ++this.count;
    this.squares += step * (value - this.mean);
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
  }

  get summary(): z.infer<typeof spread> {
    const short = (value: number): number => (this.count > 0 ? Number(value.toPrecision(6)) : 0);
    const deviation = Math.sqrt(this.squares / this.count);
    return { min: short(this.min), max: short(this.max), mean: short(this.mean), deviation: short(deviation) };
  }
}

export function statisticsOf(ids: readonly string[], { dimensions, values }: Vectors): Statistics {
  const vectors = Math.floor(values.length / dimensions);
  const length = new Spread();
  const byDimension = Array.from({ length: dimensions }, () => new Spread());
  let [notFinite, zeroVectors] = [0, 0];
  for (let start = 0; start < vectors * dimensions; start += dimensions) {
    let squares = 0;
    for (let at = 0; at < dimensions; at++) squares += (values[start + at] as number) ** 2;
    if (!Number.isFinite(squares)) {
      notFinite++;
      continue;
    }
    if (squares === 0) zeroVectors++;
    length.add(Math.sqrt(squares));
    for (let at = 0; at < dimensions; at++) byDimension[at]?.add(values[start + at] as number);
  }
  return {
    items: ids.length,
    vectors,
    dimensions,
    repeatedIds: ids.length - new Set(ids).size,
    notFinite,
    zeroVectors,
    length: length.summary,
    byDimension: byDimension.map((one) => one.summary),
  };
}
