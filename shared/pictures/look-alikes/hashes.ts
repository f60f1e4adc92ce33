import { createHash } from "node:crypto";
import { COLOUR_AT, COLOUR_GRID, GRID } from "./signature.js";

export const HASH_WORDS = 4;
/** A record is a picture's 128-bit hash, its mirror image's hash, and its mean blue and red differences. */
export const RECORD_WORDS = 2 * HASH_WORDS + 2;

const BITS = 32 * HASH_WORDS;
/** Cosine waves a side. Only the slowest are used, since a crop barely moves them. */
const WAVES = 5;
const TERMS = WAVES * WAVES;

/** Repeatable random bytes. */
export function seededBytes(seed: string, length: number): Buffer {
  return createHash("shake256", { outputLength: length }).update(seed).digest();
}

/** Hashes by random hyperplanes: the more alike two pictures' broad shapes are, the fewer bits differ. */
export function hashAll(signatures: readonly Uint8Array[]): Int32Array {
  const waves = Float32Array.from({ length: WAVES * GRID }, (_, at) =>
    Math.cos((Math.PI * Math.floor(at / GRID) * ((at % GRID) + 0.5)) / GRID),
  );
  // Photos have far more energy in slow waves than in fast ones. Weighting by frequency gives each wave a say.
  const planes = Float32Array.from(seededBytes("planes", BITS * TERMS), (byte, at) => {
    const term = at % TERMS;
    return (byte - 127.5) * Math.hypot(term % WAVES, Math.floor(term / WAVES)) ** 0.75;
  });
  const records = new Int32Array(signatures.length * RECORD_WORDS);
  const rows = new Float32Array(WAVES * GRID);
  const terms = new Float32Array(TERMS);
  for (const [index, signature] of signatures.entries()) {
    transformRows(signature, GRID, waves, rows);
    transformRows(rows, WAVES, waves, terms);
    const record = records.subarray(index * RECORD_WORDS, (index + 1) * RECORD_WORDS);
    project(terms, planes, record);
    record[2 * HASH_WORDS] = meanColour(signature, 0);
    record[2 * HASH_WORDS + 1] = meanColour(signature, 1);
  }
  return records;
}

/** A cosine transform of each row, written as a column, so that two calls transform both axes. */
function transformRows(input: ArrayLike<number>, rows: number, waves: Float32Array, output: Float32Array): void {
  for (let row = 0; row < rows; row++) {
    for (let wave = 0; wave < WAVES; wave++) {
      let sum = 0;
      for (let x = 0; x < GRID; x++) sum += (input[row * GRID + x] ?? 0) * (waves[wave * GRID + x] ?? 0);
      output[wave * rows + row] = sum;
    }
  }
}

/** Mirroring only negates the odd horizontal waves, so one pass gives both hashes. */
function project(terms: Float32Array, planes: Float32Array, record: Int32Array): void {
  for (let bit = 0; bit < BITS; bit++) {
    let even = 0;
    let odd = 0;
    for (let row = 0; row < TERMS; row += WAVES) {
      const plane = bit * TERMS + row;
      for (let x = 0; x < WAVES; x += 2) even += (terms[row + x] ?? 0) * (planes[plane + x] ?? 0);
      for (let x = 1; x < WAVES; x += 2) odd += (terms[row + x] ?? 0) * (planes[plane + x] ?? 0);
    }
    const word = bit >> 5;
    record[word] = ((record[word] ?? 0) << 1) | Number(even + odd > 0);
    record[HASH_WORDS + word] = ((record[HASH_WORDS + word] ?? 0) << 1) | Number(even - odd > 0);
  }
}

function meanColour(signature: Uint8Array, plane: number): number {
  const cells = COLOUR_GRID ** 2;
  let sum = 0;
  for (let cell = 0; cell < cells; cell++) sum += signature[COLOUR_AT + plane * cells + cell] ?? 0;
  return Math.round(sum / cells);
}
