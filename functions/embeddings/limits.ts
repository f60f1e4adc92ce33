/** How much one function can train, and one call can ask. */
import { InputError } from "../../shared/errors/index.js";
import type { Settings } from "../../shared/settings/index.js";
import { counted, formatNumber } from "../../shared/text/index.js";
import { type TrainingSize, trainingCost } from "./maths/index.js";

/** Titles and web addresses serve as ids too. */
export const MAX_ID_CHARS = 10_000;
export const MAX_INSTANCES = 1000;
export const MAX_QUERY_IDS = 10_000;
export const MAX_SHOWN = 1000;

export const TRAINING_MEMORY_MIB = 8192;
export const TRAINING_TIMEOUT_SECONDS = 1800;
/** A call stops after the step that passes this, which leaves time for the longest step and for saving. */
export const CALL_BUDGET_MS = 1_200_000;

/** They must all come from BigQuery within one call. */
export const MAX_CLOUD_ENTRIES = 200_000_000;
const CLOUD = {
  bytes: 0.8 * TRAINING_MEMORY_MIB * 2 ** 20,
  stepSeconds: 300,
};

export function refuseTooLarge(size: TrainingSize, { stack }: Pick<Settings, "stack">): void {
  const { addressable, bytes, stepSeconds } = trainingCost(size);
  const fitsCloud = size.entries <= MAX_CLOUD_ENTRIES && bytes <= CLOUD.bytes && stepSeconds <= CLOUD.stepSeconds;
  if (addressable && (fitsCloud || !stack)) return;
  const entries = size.method === "pmi-als" ? `Over ${counted(size.entries, "score")}` : counted(size.entries, "row");
  const what = `${entries} for ${counted(size.columns, "item")} in ${formatNumber(size.dimensions)} dimensions`;
  throw new InputError("too-large-to-train", `${what} are more than one ${stack ? "function" : "process"} can train`, {
    fix: `Use --method bqml${stack ? "" : " on a stack"}, or make it smaller: raise --min-item-frequency, or lower --max-group-size or --dimensions.`,
  });
}
