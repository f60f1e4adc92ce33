import { z } from "zod";

/** When one row or group is given two splits, the earlier one here wins, so that nothing held out was trained on. */
export const SPLITS = ["training", "test", "validation"] as const;
export const split = z.enum(SPLITS);
export type Split = z.infer<typeof split>;

const WORDS: Record<Split, RegExp> = {
  training: /^(train|training|trainval|trn|tr)$/,
  test: /^(test|testing|tst|eval|evaluation|holdout)$/,
  validation: /^(val|valid|validate|validation|dev)$/,
};

/** Reads the usual spellings, alone or in a name such as `cis_val`. Undefined when the text names no single split. */
export function parseSplit(text: string): Split | undefined {
  const words = text.toLowerCase().split(/[^a-z]+/);
  if (words.some((word) => ["no", "not", "non"].includes(word))) return undefined;
  const named = SPLITS.filter((one) => words.some((word) => WORDS[one].test(word)));
  return named.length === 1 ? named[0] : undefined;
}
