import { isArchiveName } from "../../shared/archives/index.js";
import { IGNORED_NOTE, isNote } from "../../shared/define/notes.js";
import type { Dropped } from "../../shared/define/pipeline.js";
import { InputError } from "../../shared/errors/index.js";

/** What a file dropped at `component/NAME/PATH` starts. Loose files arrive one by one, and half a source may build. */
export function onDrop(path: string): Dropped {
  if (isArchiveName(path)) return { source: path, whenQuiet: false };
  if (isNote(path)) return IGNORED_NOTE;
  return {
    reject: new InputError("not-a-source", `${path} is not a source archive`, {
      fix: "Pack the function or the Dockerfile with all that it needs, and put the .zip or .tar.gz at component/NAME/.",
    }),
  };
}
