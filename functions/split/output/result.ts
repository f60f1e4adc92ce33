import { sum } from "../../../shared/collections/index.js";
import { join } from "../../../shared/locations/index.js";
import { SPLITS, type Split } from "../encoders/encoder.js";
import { FILES, splitFolder } from "../files.js";
import type { SplitCounts, SplitOutcome } from "../outcome.js";
import type { SplitRequest } from "../request.js";
import type { Accounts } from "./accounts.js";
import type { Census } from "./census.js";
import type { RecordFile } from "./record-files.js";

export function countsOf(
  rows: number,
  { leftOut }: Accounts,
  files: Record<Split, RecordFile[]>,
  groups: Census,
  contents: Census,
): SplitCounts {
  const recordsIn = (split: Split): number => sum(files[split].map(({ records }) => records));
  const sizeOf = (split: Split): SplitCounts["sizes"][Split] => ({
    files: files[split].length,
    bytes: sum(files[split].map(({ size }) => size)),
    groups: groups.perSplit[split],
  });
  return {
    rows,
    used: sum(SPLITS.map(recordsIn)),
    leftOut: Object.fromEntries(leftOut.reasons().map((one) => [one.reason, one.rows])),
    train: recordsIn("train"),
    validation: recordsIn("validation"),
    test: recordsIn("test"),
    sizes: { train: sizeOf("train"), validation: sizeOf("validation"), test: sizeOf("test") },
    dividedGroups: groups.crossing,
    identicalContents: contents.crossing,
  };
}

export function outputsOf(request: SplitRequest, hasIdentical: boolean): SplitOutcome["outputs"] {
  const at = (path: string): string => join(request.destination, path);
  return {
    train: at(splitFolder(request, "train")),
    validation: at(splitFolder(request, "validation")),
    test: at(splitFolder(request, "test")),
    manifest: at(FILES.manifest),
    dropped: at(FILES.dropped),
    ...(hasIdentical && { identical: at(FILES.identical) }),
    report: at(FILES.report),
  };
}
