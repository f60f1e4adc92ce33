import { tidyLabel } from "./spelling.js";

/** "empty" and "blank" are not here: a model that has never seen an empty frame calls every one an animal. */
export const DEFAULT_JUNK_LABELS = [
  "#*!",
  "#n/a",
  // What R, pandas and databases write in place of a missing label.
  "n/a",
  "na",
  "<na>",
  "nan",
  "null",
  "start",
  "end",
  "misfire",
  "small mammal",
  "unclassified",
  "unidentifiable",
  "unidentified",
  "unidentified *",
  "unknown",
  "unknown *",
  "* desconocida",
  "* desconocido",
];

/** Folder names often have an underscore where a catalog has a space. */
const plain = (text: string): string => tidyLabel(text.replaceAll("_", " ")).toLowerCase();

/** Whether a label fits a pattern in which * stands for any text. */
export function fitsPattern(label: string, pattern: string): boolean {
  const text = plain(label);
  const [first = "", ...rest] = plain(pattern).split("*");
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = text.startsWith(first) ? first.length : -1;
  for (const middle of rest) {
    const found = at < 0 ? -1 : text.indexOf(middle, at);
    at = found < 0 ? -1 : found + middle.length;
  }
  return at >= 0 && text.slice(at).endsWith(last);
}
