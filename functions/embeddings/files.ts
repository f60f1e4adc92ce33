import { join } from "../../shared/locations/index.js";
import type { Run } from "../../shared/runs/run.js";

/** What a run writes in its output folder. */
export const FILES = { report: "report.html", dropped: "dropped.csv" } as const;

/** What a version holds, besides the lookup and the index. */
export const VERSION_FILES = {
  csv: "embeddings.csv",
  tfrecords: "embeddings.tfrecord.gz",
  statistics: "statistics.json",
  names: "names.json",
} as const;

/** Where one of those waits until it is published. */
export function staged(run: Run, name: string): string {
  return join(run.scratch, "staged", name);
}
