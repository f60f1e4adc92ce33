import type { Dropped } from "../../shared/define/pipeline.js";

/** A manifest and its files arrive in any order, so the run waits for them all, and then finds the manifest. */
export function onDrop(): Dropped {
  return { source: "", whenQuiet: true };
}
