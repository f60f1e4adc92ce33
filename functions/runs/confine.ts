import { mapLocations } from "../../shared/define/locations.js";
import type { Pipeline } from "../../shared/define/pipeline.js";
import { InputError } from "../../shared/errors/index.js";
import { isWebAddress, join, resolve } from "../../shared/locations/index.js";
import { bucketOf, mustBeIn, requestBuckets } from "../../shared/settings/buckets.js";
import type { StackSettings } from "../../shared/settings/stack.js";

/**
 * Makes a request's locations absolute, and refuses any that the stack does not allow. A relative input starts from
 * `folder`, and a relative output from the pipeline's folder in the output bucket. Web addresses and BigQuery tables
 * pass here, as their own ports guard them.
 */
export function confine<R extends Record<string, unknown>>(
  pipeline: Pipeline,
  request: R,
  stack: StackSettings,
  folder = `gs://${stack.buckets.inbox}`,
): R {
  return mapLocations(pipeline, request, (given, { name, writes }) => {
    if (name !== pipeline.outputOption && !writes) {
      if (isWebAddress(given) || given.startsWith("bq://")) return given;
      const source = resolve(folder, given.replaceAll("\\", "/"));
      mustBeIn(requestBuckets(stack, "read"), source, "read");
      return source;
    }
    const output = resolve(outputFolder(pipeline, stack), given);
    mustBeIn(requestBuckets(stack, "write"), output, "write");
    if (output !== `gs://${bucketOf(output)}`) return output;
    throw new InputError("bad-request", `${given} is a whole bucket`, {
      fix: `Name a folder in it, such as ${output}/results.`,
    });
  });
}

export function outputFolder({ name }: Pipeline, { buckets }: StackSettings): string {
  return join(`gs://${buckets.output}`, name);
}
