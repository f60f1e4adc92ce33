/** The blocks of RFC 1951. None that is written here is marked as the last. */
import type { BitWriter } from "./bits.js";
import { type Code, huffmanCode } from "./huffman.js";

export const END_OF_BLOCK = 256;
export const LITERALS_AND_LENGTHS = 286;
export const DISTANCES = 30;
export const LONGEST_HEADER_BITS = 74 + 7 * (LITERALS_AND_LENGTHS + DISTANCES);
const LONGEST_STORED = 0xffff;
/** The order in which a header lists the code for its code lengths. Symbols 17 and 18 are runs of zeros. */
const HEADER_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/** How many bits follow a literal or length symbol, and a distance symbol. */
export const extraOfMain = (symbol: number): number => (symbol < 265 || symbol === 285 ? 0 : (symbol - 261) >> 2);
export const extraOfFar = (symbol: number): number => Math.max(0, (symbol >> 1) - 1);

/** Empty bytes give one empty block, which is what a sync flush writes. */
export function writeStored(out: BitWriter, raw: Uint8Array): void {
  for (let at = 0; at === 0 || at < raw.length; at += LONGEST_STORED) {
    const piece = raw.subarray(at, at + LONGEST_STORED);
    const size = piece.length;
    out.put(0, 3);
    out.putBytes(Uint8Array.of(size, size >> 8, ~size, ~size >> 8));
    out.putBytes(piece);
  }
}

export function putSymbol(out: BitWriter, { words, lengths }: Code, symbol: number): void {
  out.put(words[symbol] ?? 0, lengths[symbol] ?? 0);
}

/** Starts a block that has codes of its own. */
export function writeHeader(out: BitWriter, main: Code, far: Code): void {
  const lengths = Buffer.concat([main.lengths, far.lengths]);
  const steps: Array<{ symbol: number; run: number }> = [];
  const counts = new Uint32Array(HEADER_ORDER.length);
  for (let at = 0; at < lengths.length; ) {
    let run = 0;
    while (run < 138 && at + run < lengths.length && lengths[at + run] === 0) run++;
    const symbol = run < 3 ? (lengths[at] ?? 0) : run < 11 ? 17 : 18;
    steps.push({ symbol, run });
    counts[symbol] = (counts[symbol] ?? 0) + 1;
    at += run < 3 ? 1 : run;
  }
  const code = huffmanCode(counts, 7);
  out.put(0b100, 3);
  out.put(LITERALS_AND_LENGTHS - 257, 5);
  out.put(DISTANCES - 1, 5);
  out.put(HEADER_ORDER.length - 4, 4);
  for (const symbol of HEADER_ORDER) out.put(code.lengths[symbol] ?? 0, 3);
  for (const { symbol, run } of steps) {
    putSymbol(out, code, symbol);
    if (symbol === 17) out.put(run - 3, 3);
    if (symbol === 18) out.put(run - 11, 7);
  }
}
