import type { Dropped } from "../../shared/define/pipeline.js";
import { isSideFile } from "./inputs/patterns.js";
import { INFO_NAME } from "./names.js";

/** What a file dropped at `shuffle/NAME/PATH` starts. A set's files arrive one by one, and are shuffled together. */
export function onDrop(path: string): Dropped {
  return isSideFile(path) && !path.endsWith(INFO_NAME)
    ? { ignore: "it holds no records" }
    : { source: "", whenQuiet: true };
}
