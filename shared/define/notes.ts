import type { Dropped } from "./pipeline.js";

const NOTES = /^(readme|licen[cs]e|copying)(\.(txt|rst|html?|pdf|docx?))?$|\.md$/i;

export const IGNORED_NOTE: Dropped = { ignore: "it is a note for people" };

/** Whether a file in the inbox is for people to read. A .txt file is, unless the pipeline takes its data in one. */
export function isNote(path: string, { takesText = false } = {}): boolean {
  return NOTES.test(path) || (!takesText && /\.txt$/i.test(path));
}
