import { expect, it } from "vitest";
import { parseSplit } from "../../shared/splits/index.js";

it.each([
  ["cis_val", "validation"],
  ["TRAIN", "training"],
  ["not_train", undefined],
  ["no test", undefined],
  ["train/test", undefined],
])("reads the split %s as %s", (text, split) => {
  expect(parseSplit(text)).toBe(split);
});
