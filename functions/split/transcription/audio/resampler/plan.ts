import { DOUBLE_RATE, gentleFilter, type LowPass, sharpFilter } from "./filters.js";
import { LANES } from "./fourier.js";

/** The filters and sizes with which the resampler converts one rate. */
export interface Plan {
  rate: number;
  gentle: LowPass;
  sharp: LowPass;
  taps: number;
  /** A sample at the double rate lasts step / phases input samples. */
  step: number;
  phases: number;
  /** The length of a block, and how much of it is new, at the double rate. */
  size: number;
  hop: number;
  /** The samples that eight overlapping blocks take, at the double rate and at the input's. */
  doubledLength: number;
  inputLength: number;
}

export function planFor(rate: number): Plan {
  const [gentle, sharp] = [gentleFilter(rate), sharpFilter(rate)];
  const common = greatestDivisor(rate, DOUBLE_RATE);
  const size = 2 ** Math.ceil(Math.log2(10 * sharp.reach));
  // The kernels move four samples at a time, at either rate.
  const hop = 8 * Math.floor((size - 2 * sharp.reach) / 8);
  const taps = 2 * gentle.reach;
  const doubledLength = (LANES - 1) * hop + size;
  const inputLength = Math.ceil((doubledLength * rate) / DOUBLE_RATE) + taps + 1;
  const [step, phases] = [rate / common, DOUBLE_RATE / common];
  return { rate, gentle, sharp, taps, step, phases, size, hop, doubledLength, inputLength };
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}
