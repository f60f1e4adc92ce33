import { GRID } from "./signature.js";

/** GRID x GRID values, in rows. */
export type Grid = Float32Array;

const CELLS = GRID * GRID;
const LAST = GRID - 1;
const BORDER = Array.from({ length: CELLS }, (_, cell) => cell).filter(
  (cell) => cell < GRID || cell >= CELLS - GRID || cell % GRID === 0 || cell % GRID === LAST,
);
const PROBES = BORDER.filter((_, index) => index % 10 === 0);

export function newGrid(): Grid {
  return new Float32Array(CELLS);
}

/** Writes the three-by-three mean of each cell into `blurred`. */
function blur(grid: Grid, blurred: Grid): void {
  for (let y = 0; y < GRID; y++) {
    const row = y * GRID;
    const above = Math.max(y - 1, 0) * GRID;
    const below = Math.min(y + 1, LAST) * GRID;
    let here = (grid[above] ?? 0) + (grid[row] ?? 0) + (grid[below] ?? 0);
    let left = here;
    for (let x = 0; x < GRID; x++) {
      const next = Math.min(x + 1, LAST);
      const right = (grid[above + next] ?? 0) + (grid[row + next] ?? 0) + (grid[below + next] ?? 0);
      blurred[row + x] = (left + here + right) / 9;
      left = here;
      here = right;
    }
  }
}

/**
 * How each cell differs from its surroundings. Unrelated photos often share their broad light and shade, but not this.
 * Strong differences are damped, so that one horizon, watermark or passing animal cannot outvote the rest.
 */
export function extractDetail(grid: Grid, detail: Grid): void {
  blur(grid, detail);
  let total = 0;
  for (let cell = 0; cell < CELLS; cell++) {
    const difference = (grid[cell] ?? 0) - (detail[cell] ?? 0);
    detail[cell] = difference;
    total += Math.abs(difference);
  }
  const typical = total / CELLS + 1e-6;
  for (let cell = 0; cell < CELLS; cell++) {
    const difference = detail[cell] ?? 0;
    detail[cell] = difference / (typical + Math.abs(difference));
  }
}

export function mirror(grid: Grid, mirrored: Grid): void {
  for (let cell = 0; cell < CELLS; cell++) mirrored[cell] = grid[cell + LAST - 2 * (cell % GRID)] ?? 0;
}

/** Whether a picture stands on one even ground, as a drawn shape or a product does. */
export function isPlain(grid: Grid, detail: Grid): boolean {
  let smooth = 0;
  for (let cell = 0; cell < CELLS; cell++) if (Math.abs(detail[cell] ?? 0) < 0.25) smooth++;
  if (smooth > 0.55 * CELLS) return true;
  // A ground that fills most of the border passes through one of any few points around it.
  return PROBES.some((probe) => {
    const ground = grid[probe] ?? 0;
    let even = 0;
    for (const cell of BORDER) if (Math.abs((grid[cell] ?? 0) - ground) <= 12) even++;
    return even > 0.7 * BORDER.length;
  });
}

export function correlation(a: Grid, b: Grid): number {
  let sumA = 0;
  let sumB = 0;
  let squaresA = 0;
  let squaresB = 0;
  let products = 0;
  for (let cell = 0; cell < CELLS; cell++) {
    const p = a[cell] ?? 0;
    const q = b[cell] ?? 0;
    sumA += p;
    sumB += q;
    squaresA += p * p;
    squaresB += q * q;
    products += p * q;
  }
  const spread = Math.sqrt((squaresA - sumA ** 2 / CELLS) * (squaresB - sumB ** 2 / CELLS));
  return spread > 0 ? (products - (sumA * sumB) / CELLS) / spread : 0;
}
