import { IGNORED_NOTE, isNote } from "../../shared/define/notes.js";
import type { Dropped } from "../../shared/define/pipeline.js";

/**
 * A manifest and its files arrive in any order, so the run waits for them all, and then finds the manifest. A row may
 * name a file of any kind, so only what lies beside the manifest is taken for a note.
 */
export function onDrop(path: string): Dropped {
  return !path.includes("/") && isNote(path, { takesText: true }) ? IGNORED_NOTE : { source: "", whenQuiet: true };
}
