/** How each kind of SVD weights the matrix, and makes vectors of its singular vectors. */
import type { SparseRows } from "./sparse.js";

export interface Weighting {
  /** The square of the factor on the row of a group of this size. */
  groupWeight(size: number): number;
  /** An axis is scaled by its singular value to this power. */
  power: number;
  /** Finishes one item's vector in place. `share` is its frequency over that of the most frequent item. */
  finish?(vector: Float32Array, share: number): void;
}

export const PLAIN: Weighting = { groupWeight: () => 1, power: 0.5 };

/** The last coordinate of the most frequent item's unit vector. */
const POPULARITY = 0.7;
/** With fewer, a dimension is worth more as an axis. */
const LEAST_DIMENSIONS_FOR_POPULARITY = 8;

/**
 * A long group says less about each of its pairs, so it is damped. The cosine would discard how popular an item is, so
 * the last coordinate keeps that. The constants were chosen on MovieLens and the groceries.
 */
export const BALANCED: Weighting = {
  groupWeight: (size) => 1 / Math.sqrt(size),
  power: 0.25,
  finish(vector, share) {
    const axes = vector.length < LEAST_DIMENSIONS_FOR_POPULARITY ? vector : vector.subarray(0, -1);
    const popularity = axes === vector ? 0 : POPULARITY * Math.sqrt(share);
    let squares = 0;
    for (let at = 0; at < axes.length; at++) squares += (axes[at] as number) ** 2;
    const scale = squares > 0 ? Math.sqrt((1 - popularity ** 2) / squares) : 0;
    for (let at = 0; at < axes.length; at++) (axes[at] as number) *= scale;
    // With popularity alone, all the items that the axes miss would match each other perfectly.
    vector.fill(squares > 0 ? popularity : 0, axes.length);
  },
};

/** Fills in each group's weight, and the scale that gives each item's weighted column unit length. */
export function weigh(matrix: SparseRows, weighting: Weighting, weights: Float32Array, scales: Float32Array): void {
  const { starts, indexes } = matrix;
  const totals = new Float64Array(matrix.columns);
  for (let group = 0, entry = 0; group < matrix.rows; group++) {
    const end = starts[group + 1] as number;
    const weight = end > entry ? weighting.groupWeight(end - entry) : 0;
    weights[group] = weight;
    for (; entry < end; entry++) (totals[indexes[entry] as number] as number) += weight;
  }
  scales.set(totals.map((total) => (total > 0 ? 1 / Math.sqrt(total) : 0)));
}
