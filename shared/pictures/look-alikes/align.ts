import { type Grid, newGrid } from "./grid.js";
import { GRID } from "./signature.js";

const LAST = GRID - 1;
const MIDDLE = LAST / 2;
/** Past these, too little of the two pictures overlaps to judge by. The shift is in cells. */
const MAX_SHIFT = 3;
const MAX_STRETCH = 0.35;

/** Along one axis, the cell at `x` from the middle of one grid lies at `x + shift + stretch * x` in the other. */
class Axis {
  shift = 0;
  stretch = 0;
  /** The first and last cell that fall inside the other grid. */
  first = 0;
  last = LAST;
  readonly source = new Float32Array(GRID);
  /** For each row or column, the sums of slope x slope and of slope x error. */
  readonly steepness = new Float32Array(GRID);
  readonly pull = new Float32Array(GRID);

  place(shift: number, stretch: number): void {
    this.shift = Math.max(-MAX_SHIFT, Math.min(MAX_SHIFT, shift));
    this.stretch = Math.max(-MAX_STRETCH, Math.min(MAX_STRETCH, stretch));
    this.first = LAST;
    for (let cell = 0; cell < GRID; cell++) {
      const source = cell + this.shift + this.stretch * (cell - MIDDLE);
      this.source[cell] = Math.max(0, Math.min(LAST - 1e-3, source));
      if (source < -0.3 || source > LAST + 0.3) continue;
      this.first = Math.min(this.first, cell);
      this.last = cell;
    }
    this.steepness.fill(0);
    this.pull.fill(0);
  }

  /** Moves by the least-squares solution for shift and stretch. */
  step(): void {
    let a = 1e-6;
    let b = 0;
    let c = 1e-6;
    let p = 0;
    let q = 0;
    for (let cell = 0; cell < GRID; cell++) {
      const x = cell - MIDDLE;
      const steepness = this.steepness[cell] ?? 0;
      a += steepness;
      b += steepness * x;
      c += steepness * x * x * 1.001;
      p += this.pull[cell] ?? 0;
      q += (this.pull[cell] ?? 0) * x;
    }
    const determinant = a * c - b * b;
    this.place(this.shift + (c * p - b * q) / determinant, this.stretch + (a * q - b * p) / determinant);
  }
}

/** Finds the crop that lays one grid over another, by Lucas-Kanade steps. It reuses its memory from pair to pair. */
export class Aligner {
  private readonly across = new Axis();
  private readonly down = new Axis();
  private readonly moved = newGrid();
  private gain = 1;
  private offset = 0;

  reset(): void {
    this.across.place(0, 0);
    this.down.place(0, 0);
  }

  /** The correlation of the overlap after `steps` more steps. */
  align(fixed: Grid, moving: Grid, steps: number): number {
    let match = this.move(fixed, moving);
    for (let step = 0; step < steps; step++) {
      this.step(fixed);
      match = this.move(fixed, moving);
    }
    return match;
  }

  private move(fixed: Grid, moving: Grid): number {
    const { across, down, moved } = this;
    let sumF = 0;
    let sumM = 0;
    let squaresF = 0;
    let squaresM = 0;
    let products = 0;
    for (let y = down.first; y <= down.last; y++) {
      const sourceY = down.source[y] ?? 0;
      const partY = sourceY - (sourceY | 0);
      for (let x = across.first; x <= across.last; x++) {
        const sourceX = across.source[x] ?? 0;
        const partX = sourceX - (sourceX | 0);
        const at = (sourceY | 0) * GRID + (sourceX | 0);
        const upper = (moving[at] ?? 0) * (1 - partX) + (moving[at + 1] ?? 0) * partX;
        const lower = (moving[at + GRID] ?? 0) * (1 - partX) + (moving[at + GRID + 1] ?? 0) * partX;
        const m = upper + (lower - upper) * partY;
        const f = fixed[y * GRID + x] ?? 0;
        moved[y * GRID + x] = m;
        sumF += f;
        sumM += m;
        squaresF += f * f;
        squaresM += m * m;
        products += f * m;
      }
    }
    const count = (down.last - down.first + 1) * (across.last - across.first + 1);
    const spreadF = Math.sqrt(Math.max(1e-9, squaresF - sumF ** 2 / count));
    const spreadM = Math.sqrt(Math.max(1e-9, squaresM - sumM ** 2 / count));
    this.gain = spreadF / spreadM;
    this.offset = (sumF - this.gain * sumM) / count;
    return (products - (sumF * sumM) / count) / (spreadF * spreadM);
  }

  private step(fixed: Grid): void {
    const { across, down, moved, gain, offset } = this;
    for (let y = down.first + 1; y < down.last; y++) {
      let steepness = 0;
      let pull = 0;
      for (let x = across.first + 1; x < across.last; x++) {
        const at = y * GRID + x;
        const error = (fixed[at] ?? 0) - gain * (moved[at] ?? 0) - offset;
        const slopeX =
          ((fixed[at + 1] ?? 0) - (fixed[at - 1] ?? 0) + gain * ((moved[at + 1] ?? 0) - (moved[at - 1] ?? 0))) / 4;
        const slopeY =
          ((fixed[at + GRID] ?? 0) -
            (fixed[at - GRID] ?? 0) +
            gain * ((moved[at + GRID] ?? 0) - (moved[at - GRID] ?? 0))) /
          4;
        across.steepness[x] = (across.steepness[x] ?? 0) + slopeX * slopeX;
        across.pull[x] = (across.pull[x] ?? 0) + slopeX * error;
        steepness += slopeY * slopeY;
        pull += slopeY * error;
      }
      down.steepness[y] = steepness;
      down.pull[y] = pull;
    }
    across.step();
    down.step();
  }
}
