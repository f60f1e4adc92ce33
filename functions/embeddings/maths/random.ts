import { digest } from "../../../shared/digest/index.js";

/** Numbers in [0, 1), from a counter and MurmurHash3's finaliser. Each purpose has a sequence of its own. */
export function seededRandom(seed: number, purpose: string): () => number {
  let counter = Number.parseInt(digest([seed, purpose], 8), 16);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** Up to `size` of the numbers below `count` that pass the test, without replacement and in order. */
export function sampleIndexes(
  count: number,
  size: number,
  random: () => number,
  passes: (index: number) => boolean,
): number[] {
  let left = 0;
  for (let index = 0; index < count; index++) if (passes(index)) left++;
  const sample: number[] = [];
  for (let index = 0; index < count; index++) {
    if (passes(index) && random() * left-- < size - sample.length) sample.push(index);
  }
  return sample;
}
