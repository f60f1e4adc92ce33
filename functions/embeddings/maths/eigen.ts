export interface Eigen {
  /** Largest first. */
  values: number[];
  /** Of unit length, in the same order. */
  vectors: Float64Array[];
}

const MOST_SWEEPS = 60;

/** Jacobi's method for a small symmetric matrix. It keeps small eigenvalues accurate beside large ones. */
export function symmetricEigen(matrix: Float64Array, size: number): Eigen {
  const rows = Array.from({ length: size }, (_, row) => matrix.slice(row * size, (row + 1) * size));
  const vectors = rows.map((row, own) => row.map((_, column) => Number(column === own)));
  const negligible = 1e-20 * Math.max(...rows.map((row, own) => Math.abs(row[own] as number)));

  /** Zeroes the entry at (p, q), and says whether there was any need. */
  const eliminate = (p: number, q: number): boolean => {
    const [first, second] = [rows[p] as Float64Array, rows[q] as Float64Array];
    const [pp, qq, pq] = [first[p] as number, second[q] as number, first[q] as number];
    if (Math.abs(pq) <= negligible + 1e-12 * Math.sqrt(Math.abs(pp * qq))) return false;
    const theta = (qq - pp) / (2 * pq);
    const tangent = (theta < 0 ? -1 : 1) / (Math.abs(theta) + Math.hypot(theta, 1));
    rotate(first, second, tangent);
    rotate(vectors[p] as Float64Array, vectors[q] as Float64Array, tangent);
    first[p] = pp - tangent * pq;
    second[q] = qq + tangent * pq;
    first[q] = second[p] = 0;
    for (let other = 0; other < size; other++) {
      const row = rows[other] as Float64Array;
      row[p] = first[other] as number;
      row[q] = second[other] as number;
    }
    return true;
  };

  for (let sweep = 0, changed = true; changed && sweep < MOST_SWEEPS; sweep++) {
    changed = false;
    for (let p = 0; p < size; p++) for (let q = p + 1; q < size; q++) changed = eliminate(p, q) || changed;
  }
  const pairs = rows.map((row, own) => ({ value: row[own] as number, vector: vectors[own] as Float64Array }));
  pairs.sort((a, b) => b.value - a.value);
  return { values: pairs.map(({ value }) => value), vectors: pairs.map(({ vector }) => vector) };
}

function rotate(first: Float64Array, second: Float64Array, tangent: number): void {
  const cosine = 1 / Math.sqrt(1 + tangent * tangent);
  const sine = tangent * cosine;
  for (let at = 0; at < first.length; at++) {
    const a = first[at] as number;
    const b = second[at] as number;
    first[at] = cosine * a - sine * b;
    second[at] = sine * a + cosine * b;
  }
}
