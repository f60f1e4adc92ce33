/**
 * A quick deflate, for data with long repeats. zlib's levels from 4 up index every byte of every match, and its lower
 * ones compress too little. Node has no well-kept binding of a faster library that can end on a sync flush.
 */
import { Workspace } from "../wasm/index.js";
import { BitWriter } from "./bits.js";
import {
  DISTANCES,
  END_OF_BLOCK,
  extraOfFar,
  extraOfMain,
  LITERALS_AND_LENGTHS,
  LONGEST_HEADER_BITS,
  putSymbol,
  writeHeader,
  writeStored,
} from "./blocks.js";
import { type Code, huffmanCode } from "./huffman.js";
import { deflateKernels, LAYOUT, PIECE_BYTES } from "./kernels.js";

/** Gives raw deflate blocks that end on a sync flush, so that any others may follow. They depend on `raw` alone. */
export type QuickDeflate = (raw: Uint8Array) => Buffer;

let opened: Promise<QuickDeflate> | undefined;

/** A call never waits, so a process needs only one. */
export function quickDeflate(): Promise<QuickDeflate> {
  opened ??= open();
  return opened;
}

async function open(): Promise<QuickDeflate> {
  const workspace = new Workspace(LAYOUT.end);
  const { tokenise, emit } = await deflateKernels.open(workspace);
  const { buffer } = workspace.memory;
  const bytes = new Uint8Array(buffer);
  const alphabet = (counts: number, words: number, size: number, extraOf: Alphabet["extraOf"]): Alphabet => ({
    counts: new Uint32Array(buffer, counts, size),
    words: new Uint32Array(buffer, words, size),
    extraOf,
  });
  const main = alphabet(LAYOUT.mainCounts, LAYOUT.mainWords, LITERALS_AND_LENGTHS, extraOfMain);
  const far = alphabet(LAYOUT.farCounts, LAYOUT.farWords, DISTANCES, extraOfFar);

  /** Bytes that would not shrink are stored, so the output is never more than a few bytes a block longer. */
  function writeBlock(out: BitWriter, from: number, end: number): number {
    main.counts.fill(0)[END_OF_BLOCK] = 1;
    far.counts.fill(0);
    const to = tokenise(from, end);
    const [mainCode, farCode] = [encode(main), encode(far)];
    if (LONGEST_HEADER_BITS + mainCode.bits + farCode.bits >= 8 * (to - from)) {
      writeStored(out, bytes.subarray(from, to));
      return to;
    }
    writeHeader(out, mainCode, farCode);
    out.bit = emit(out.bit);
    putSymbol(out, mainCode, END_OF_BLOCK);
    return to;
  }

  function deflatePiece(piece: Uint8Array): Buffer {
    bytes.fill(0, LAYOUT.shortHeads, LAYOUT.chain);
    bytes.set(piece, LAYOUT.input);
    const out = new BitWriter(bytes, 8 * LAYOUT.output);
    for (let from = LAYOUT.input, end = from + piece.length; from < end; ) from = writeBlock(out, from, end);
    writeStored(out, new Uint8Array(0));
    return Buffer.from(bytes.subarray(LAYOUT.output, out.bit / 8));
  }

  return (raw) => {
    if (raw.length <= PIECE_BYTES) return deflatePiece(raw);
    const starts = Array.from({ length: Math.ceil(raw.length / PIECE_BYTES) }, (_unused, at) => at * PIECE_BYTES);
    return Buffer.concat(starts.map((start) => deflatePiece(raw.subarray(start, start + PIECE_BYTES))));
  };
}

interface Alphabet {
  counts: Uint32Array;
  words: Uint32Array;
  extraOf(symbol: number): number;
}

/** Makes a code from the counts, and leaves it for the kernel. `bits` is what the counted symbols will take. */
function encode({ counts, words, extraOf }: Alphabet): Code & { bits: number } {
  const code = huffmanCode(counts, 15);
  let bits = 0;
  for (let symbol = 0; symbol < counts.length; symbol++) {
    const length = code.lengths[symbol] ?? 0;
    const whole = length + extraOf(symbol);
    words[symbol] = (code.words[symbol] ?? 0) | (length << 16) | (whole << 24);
    bits += (counts[symbol] ?? 0) * whole;
  }
  return { ...code, bits };
}
