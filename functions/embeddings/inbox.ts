import { IGNORED_NOTE, isNote } from "../../shared/define/notes.js";
import type { Dropped } from "../../shared/define/pipeline.js";
import { InputError } from "../../shared/errors/index.js";

const ROWS = /\.((csv|tsv|txt|dat|jsonl?|ndjson)(\.gz)?|parquet|xlsx|zip)$/i;
const NAMES = /^(item[-_ ]?)?(names|titles)\./i;

/** What a file dropped at `embeddings/NAME/PATH` starts. */
export function onDrop(path: string): Dropped {
  if (isNote(path, { takesText: true })) return IGNORED_NOTE;
  if (NAMES.test(path)) return { ignore: "it is a table of names, for a preset's item-names" };
  if (ROWS.test(path) && !path.includes("/")) return { source: path, whenQuiet: false };
  return {
    reject: new InputError("not-interactions", `${path} is not a file of groups and items, directly in its folder`, {
      fix: "Put one file with all the rows (CSV, TSV, JSON Lines, Parquet or one basket a line) at embeddings/NAME/.",
    }),
  };
}
