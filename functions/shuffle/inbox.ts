import { IGNORED_NOTE, isNote } from "../../shared/define/notes.js";
import type { Dropped } from "../../shared/define/pipeline.js";
import { INFO_NAME } from "./files.js";
import { isSideFile } from "./inputs/patterns.js";

/** What a file dropped at `shuffle/NAME/PATH` starts. A set's files arrive one by one, and are shuffled together. */
export function onDrop(path: string): Dropped {
  if (!isSideFile(path) || path.endsWith(INFO_NAME)) return { source: "", whenQuiet: true };
  return isNote(path) ? IGNORED_NOTE : { ignore: "it holds no records" };
}
