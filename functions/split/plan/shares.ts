import { sha256 } from "../../../shared/digest/index.js";
import { formatPercent } from "../../../shared/text/index.js";
import type { Split } from "../encoders/encoder.js";

export interface ShareOptions {
  trainPercent: number;
  validationPercent: number;
}

/** In binary, 0.7 and 0.3 do not quite make 1. */
const rest = (...shares: number[]): number => Number(shares.reduce((left, share) => left - share, 1).toFixed(9)) + 0;

export function sharesOf({ trainPercent, validationPercent }: ShareOptions): Record<Split, number> {
  return { train: trainPercent, validation: validationPercent, test: rest(trainPercent, validationPercent) };
}

export function checkShares(options: ShareOptions, refuse: (message: string, fix: string) => void): void {
  const { train, validation, test } = sharesOf(options);
  if (test >= 0 || train > 1 || validation > 1) return;
  refuse(
    `--train-percent (${train}) and --validation-percent (${validation}) come to ${formatPercent(1 - test)} of the rows`,
    `Lower one of them. With --validation-percent ${rest(train)} there is no test split.`,
  );
}

export const HASH_DIGITS = 24;

/** Hex digits: the first half choose the split, and the second half the order. */
export function seededHash(seed: number, key: string): string {
  return sha256(`${seed}:${key}`).slice(0, HASH_DIGITS);
}

export function hashedSplit(hash: string, shares: Record<Split, number>): Split {
  const place = Number.parseInt(hash.slice(0, HASH_DIGITS / 2), 16) / 2 ** (HASH_DIGITS * 2);
  if (place < shares.train) return "train";
  return place < shares.train + shares.validation || shares.test === 0 ? "validation" : "test";
}
