/** The parameters of Google's bqml-scann sample, which this pipeline replaces. The others have kept their names. */
import { z } from "zod";
import { option } from "../../shared/define/options.js";
import { InputError } from "../../shared/errors/index.js";

const ORIGINAL_VIEW = "vw_item_groups";

const alias = (description: string, placeholder: string): z.ZodOptional<z.ZodString> =>
  option(z.string().min(1).optional(), { description, placeholder });

export const originalOptions = {
  numLeaves: option(z.int().min(0).default(0), {
    description: "Accepted, and without effect: the index has no leaves, and tunes itself to --eval-min-recall.",
  }),
  bqDatasetName: alias(`In place of the source: the BigQuery dataset that holds ${ORIGINAL_VIEW}.`, "NAME"),
  projectId: alias("The Google Cloud project of --bq-dataset-name. Unless given, the stack's.", "ID"),
  modelRegistryUri: alias("Another name for --out.", "URI"),
};

export function translateOriginalFlags(options: Record<string, unknown>): Record<string, unknown> {
  // The original misspells the registry's parameter.
  const { bqDatasetName, projectId, modelRegisrtyUri, modelRegistryUri = modelRegisrtyUri, ...rest } = options;
  const refuse = (message: string): never => {
    throw new InputError("bad-request", message, { fix: "Give one of them." });
  };
  if (modelRegistryUri !== undefined) {
    if (rest.out !== undefined) refuse("--model-registry-uri and --out mean the same");
    rest.out = modelRegistryUri;
  }
  if (bqDatasetName !== undefined) {
    if (rest.source !== undefined) refuse("--bq-dataset-name and a source are both given");
    const dataset = String(bqDatasetName).replace(":", ".");
    const owner = projectId === undefined || dataset.includes(".") ? "" : `${projectId}.`;
    rest.source = `bq://${owner}${dataset}.${ORIGINAL_VIEW}`;
  }
  return rest;
}
