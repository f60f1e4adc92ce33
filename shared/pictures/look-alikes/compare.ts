import { Aligner } from "./align.js";
import { correlation, extractDetail, type Grid, isPlain, mirror, newGrid } from "./grid.js";
import { COLOUR_AT, COLOUR_GRID, GRID } from "./signature.js";

// The thresholds are correlations. docs/pictures.md gives what they find and miss.
const WORTH_ALIGNING = 0.3;
/** The way round that starts this far behind the other is not tried. */
const WRONG_WAY_ROUND = 0.15;
const SAME_LIGHT = 0.8;
const SAME_VIEW = { light: 0.97, detail: 0.7 };
const SAME_PLAIN_PICTURE = { light: 0.99, detail: 0.8 };
const SURE_DETAIL = 0.88;
const LIKELY_DETAIL = 0.6;
/** How much of the way from "as alike as its own mirror image" to "identical" a likely match must go. */
const MIN_DISTINCTNESS = 0.4;
const COLOUR_LIMIT = { sure: 0.6, likely: 0.3 };
/** In 8-bit levels: colour differences of about this size come from compression alone. */
const COLOUR_NOISE = 4;

/** Decides whether two decoded signatures show the same picture. It reuses its memory from pair to pair. */
export class Comparer {
  private readonly aligner = new Aligner();
  private readonly a = { light: newGrid(), detail: newGrid() };
  private readonly b = { light: newGrid(), detail: newGrid() };
  private readonly mirrored = { light: newGrid(), detail: newGrid() };

  looksAlike(first: Uint8Array, second: Uint8Array): boolean {
    const { a, b, mirrored } = this;
    a.light.set(first.subarray(0, GRID * GRID));
    b.light.set(second.subarray(0, GRID * GRID));
    mirror(b.light, mirrored.light);
    const plainLight = correlation(a.light, b.light);
    const mirroredLight = correlation(a.light, mirrored.light);
    const least = Math.max(WORTH_ALIGNING, Math.max(plainLight, mirroredLight) - WRONG_WAY_ROUND);
    if (plainLight >= least && this.matches(first, second, plainLight, false)) return true;
    if (mirroredLight < least) return false;
    mirrored.light.set(second.subarray(0, GRID * GRID));
    mirror(mirrored.light, b.light);
    return this.matches(first, second, mirroredLight, true);
  }

  private matches(first: Uint8Array, second: Uint8Array, light: number, isMirrored: boolean): boolean {
    const { a, b, aligner } = this;
    const colour = colourDistance(first, second, isMirrored);
    const isSameView = light >= SAME_VIEW.light;
    if (colour > COLOUR_LIMIT.sure && !(isSameView && isGrey(first) !== isGrey(second))) return false;
    aligner.reset();
    // Most strangers show themselves early.
    if (!isSameView && aligner.align(a.light, b.light, 2) < SAME_LIGHT - 0.1) return false;
    if (!isSameView && aligner.align(a.light, b.light, 3) < SAME_LIGHT) return false;

    extractDetail(a.light, a.detail);
    extractDetail(b.light, b.detail);
    const unmoved = correlation(a.detail, b.detail);
    // Any two discs on plain grounds can be laid over each other, so plain pictures must match where they are.
    if (isPlain(a.light, a.detail) && isPlain(b.light, b.detail)) {
      const isSame = light >= SAME_PLAIN_PICTURE.light && unmoved >= SAME_PLAIN_PICTURE.detail;
      return isSame && colour <= COLOUR_LIMIT.likely;
    }
    if (isSameView && unmoved >= SAME_VIEW.detail) return true;

    const detail = Math.max(unmoved, aligner.align(a.detail, b.detail, 2));
    if (detail >= SURE_DETAIL) return true;
    if (detail < LIKELY_DETAIL || colour > COLOUR_LIMIT.likely) return false;
    // A round flower or a horizon resembles every other, and its own mirror image just as well.
    const symmetry = Math.max(this.symmetryOf(a), this.symmetryOf(b));
    return detail - symmetry >= MIN_DISTINCTNESS * (1 - symmetry);
  }

  private symmetryOf({ light, detail }: { light: Grid; detail: Grid }): number {
    const { aligner, mirrored } = this;
    mirror(light, mirrored.light);
    mirror(detail, mirrored.detail);
    aligner.reset();
    aligner.align(light, mirrored.light, 4);
    return Math.max(correlation(detail, mirrored.detail), aligner.align(detail, mirrored.detail, 2));
  }
}

function isGrey(signature: Uint8Array): boolean {
  return signature.subarray(COLOUR_AT, COLOUR_AT + 2 * COLOUR_GRID ** 2).every((cell) => Math.abs(cell - 128) <= 1);
}

/** From 0 for the same colours in the same places to 1 for opposite ones. */
function colourDistance(first: Uint8Array, second: Uint8Array, isMirrored: boolean): number {
  const cells = 2 * COLOUR_GRID ** 2;
  let differences = 0;
  let squaresA = 0;
  let squaresB = 0;
  for (let cell = 0; cell < cells; cell++) {
    const other = isMirrored ? cell + COLOUR_GRID - 1 - 2 * (cell % COLOUR_GRID) : cell;
    const a = (first[COLOUR_AT + cell] ?? 0) - 128;
    const b = (second[COLOUR_AT + other] ?? 0) - 128;
    differences += (a - b) * (a - b);
    squaresA += a * a;
    squaresB += b * b;
  }
  return Math.sqrt(differences) / (Math.sqrt(squaresA) + Math.sqrt(squaresB) + COLOUR_NOISE * Math.sqrt(cells));
}
