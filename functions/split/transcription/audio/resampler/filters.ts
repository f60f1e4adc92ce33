/** The resampler's two Kaiser-windowed low-pass filters. Both are symmetric, so nothing is delayed. */
import { SAMPLE_RATE } from "../../grid.js";

export const DOUBLE_RATE = 2 * SAMPLE_RATE;
/** The share of the band that passes untouched, as in soxr's high quality, which librosa uses. */
const PASSBAND = 0.913;

export interface LowPass {
  /** How many samples it reaches to each side. */
  reach: number;
  /** The weight of a sample this many samples away. */
  weight(distance: number): number;
}

/** Keeps what both rates can hold, and stops all above. It works at the double rate. */
export function sharpFilter(rate: number): LowPass {
  const band = Math.min(rate, SAMPLE_RATE) / 2;
  return lowPass(DOUBLE_RATE, PASSBAND * band, band, 120);
}

/** Takes `rate` to the double rate. It need stop only what would land where the sharp filter passes it. */
export function gentleFilter(rate: number): LowPass {
  const band = Math.min(rate, SAMPLE_RATE) / 2;
  return lowPass(rate, band, DOUBLE_RATE - band, 110);
}

function lowPass(rate: number, passHz: number, stopHz: number, decibels: number): LowPass {
  const length = (decibels - 7.95) / ((2.285 * 2 * Math.PI * (stopHz - passHz)) / rate);
  const reach = 2 * Math.ceil(length / 4);
  const beta = 0.1102 * (decibels - 8.7);
  const width = (passHz + stopHz) / rate;
  const scale = width / bessel(beta);
  const weight = (distance: number): number => {
    const angle = Math.PI * width * distance;
    const window = bessel(beta * Math.sqrt(1 - (distance / reach) ** 2));
    return scale * window * (angle === 0 ? 1 : Math.sin(angle) / angle);
  };
  return { reach, weight };
}

/** The modified Bessel function I0, by its series. */
function bessel(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > 1e-12 * sum; k++) {
    term *= (x * x) / (4 * k * k);
    sum += term;
  }
  return sum;
}
