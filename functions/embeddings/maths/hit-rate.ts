/** How often a group's held-out item is among the ten that its other items bring up. */
import { Cosines, type Scan } from "./cosines.js";
import { columnCounts, ranksOf, rowOf, type SparseRows } from "./sparse.js";
import type { HitRate, Vectors } from "./types.js";

const SHOWN = 10;
/** Standard errors to either side of a 95% interval. */
export const Z = 1.959964;

/** The matrix less each group's held-out item. `heldOut` has an item for each group, or -1. */
export function withoutHeldOut(matrix: SparseRows, heldOut: Int32Array): SparseRows {
  const starts = new Uint32Array(matrix.rows + 1);
  const indexes = new Uint32Array(matrix.indexes.length);
  let kept = 0;
  for (let group = 0, entry = 0; group < matrix.rows; group++) {
    for (const end = matrix.starts[group + 1] as number; entry < end; entry++) {
      const item = matrix.indexes[entry] as number;
      if (item !== heldOut[group]) indexes[kept++] = item;
    }
    starts[group + 1] = kept;
  }
  return { rows: matrix.rows, columns: matrix.columns, starts, indexes: indexes.subarray(0, kept) };
}

/**
 * `groups` holds what is left of each group. One is tried if it has a held-out item and another. `frequencies` has each
 * item's count in the training rows, which `groups` may be only a part of.
 */
export async function hitRate(
  vectors: Vectors,
  groups: SparseRows,
  heldOut: Int32Array,
  frequencies = columnCounts(groups),
): Promise<HitRate> {
  const trials = Array.from(heldOut, (wanted, group) => ({ own: rowOf(groups, group), wanted })).filter(
    ({ own, wanted }) => wanted >= 0 && own.length > 0,
  );
  return compare(hitsByCosine(await Cosines.of(vectors), trials), hitsByPopularity(frequencies, trials));
}

interface Trial {
  own: Uint32Array;
  wanted: number;
}

/** A scan ends as soon as ten items are ahead, which for most misses is early. */
function hitsByCosine(cosines: Cosines, trials: Trial[]): boolean[] {
  const scans = trials.map(({ own, wanted }): Scan | undefined => {
    const query = cosines.direction(own);
    const target = query && cosines.score(query, [wanted])[0];
    if (!target) return undefined;
    let ahead = 0;
    return {
      query,
      floor: target.score,
      visit(item, score) {
        if ((score === target.score && item >= wanted) || own.includes(item)) return;
        if (++ahead === SHOWN) this.floor = Number.POSITIVE_INFINITY;
      },
    };
  });
  cosines.scan(scans.filter((scan) => scan !== undefined));
  return scans.map((scan) => Number.isFinite(scan?.floor));
}

function hitsByPopularity(counts: Uint32Array, trials: Trial[]): boolean[] {
  const ranks = ranksOf(counts);
  return trials.map(({ own, wanted }) => {
    const rank = ranks[wanted] as number;
    return rank - own.filter((item) => (ranks[item] as number) < rank).length < SHOWN;
  });
}

function compare(ours: boolean[], popular: boolean[]): HitRate {
  const sample = ours.length;
  if (sample === 0) return { sample, hitRate: 0, popularity: 0, lift: 0, liftInterval: [0, 0] };
  const hits = ours.filter(Boolean).length;
  const popularHits = popular.filter(Boolean).length;
  const disagreements = ours.filter((hit, trial) => hit !== popular[trial]).length;
  const lift = (hits + 0.5) / (popularHits + 0.5);
  // The variance of the logarithm of a ratio of paired counts.
  const margin = Math.exp(Z * Math.sqrt((disagreements + 1) / ((hits + 0.5) * (popularHits + 0.5))));
  return {
    sample,
    hitRate: hits / sample,
    popularity: popularHits / sample,
    lift,
    liftInterval: [lift / margin, lift * margin],
  };
}
