import { counted, formatNumber } from "../../shared/text/index.js";
import { INFO_NAME } from "./files.js";
import { LIMITS } from "./limits.js";
import type { ShuffleCounts } from "./outcome.js";
import type { ShuffleRequest } from "./request.js";

export function warningsAbout(counts: ShuffleCounts, request: ShuffleRequest, hasInfo: boolean): string[] {
  const { perClass, unlabelled, tooManyLabels, records, duplicates, leftOut, shards } = counts;
  const damaged = leftOut.corrupt + leftOut.truncated;
  const config = request.outputDatasetConfigPbtxt !== undefined;
  return [
    damaged > 0 &&
      `The input is damaged in ${counted(damaged, "place")}. A cut or a broken gzip stream counts as one record, but may have cost many.`,
    perClass.length === 1 && `There is only one class, ${perClass[0]?.label}, and a classifier cannot learn from that.`,
    tooManyLabels && `The label has more than ${formatNumber(LIMITS.classes)} values, so classes were not counted.`,
    unlabelled > 0 &&
      (unlabelled < records || config) &&
      `${counted(unlabelled, "record has", "records have")} no int64 feature named label.`,
    duplicates > leftOut.duplicate &&
      `${counted(duplicates, "record is a copy", "records are copies")} of another, and copies lie side by side. --drop-duplicates removes them.`,
    shards > records &&
      `${counted(shards - records, "shard is", "shards are")} empty, as there are fewer records than shards.`,
    config &&
      !hasInfo &&
      `No ${INFO_NAME} was found beside the input. DeepVariant needs one beside the shards to train.`,
    config &&
      /[*?[]/.test(request.givenPrefix ?? "") &&
      "The prefix has *, ? or [ in it, which TensorFlow will read as part of a pattern.",
  ].filter((warning) => warning !== false);
}
