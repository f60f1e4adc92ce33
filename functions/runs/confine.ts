import { mapLocations } from "../../shared/define/locations.js";
import type { Pipeline } from "../../shared/define/pipeline.js";
import { InputError } from "../../shared/errors/index.js";
import { isWebAddress, join, resolve, within } from "../../shared/locations/index.js";
import { bucketOf, mustBeIn, requestBuckets } from "../../shared/settings/buckets.js";
import type { Site } from "../../shared/settings/site.js";

/**
 * Makes a request's locations absolute, and refuses any that the site does not allow. A relative input starts from
 * `folder`, and a relative output from the pipeline's folder in the site's output. Web addresses and BigQuery tables
 * pass here, as their own ports guard them.
 */
export function confine<R extends Record<string, unknown>>(
  pipeline: Pipeline,
  request: R,
  site: Site,
  folder = site.inbox,
): R {
  return mapLocations(pipeline, request, (given, { name, writes }) => {
    if (name !== pipeline.outputOption && !writes) {
      if (isWebAddress(given) || given.startsWith("bq://")) return given;
      const source = resolve(folder, given.replaceAll("\\", "/"));
      if (site.stack) mustBeIn(requestBuckets(site.stack, "read"), source, "read");
      return source;
    }
    const output = resolve(join(site.output, pipeline.name), given);
    mustBeWritable(output, given, site);
    return output;
  });
}

function mustBeWritable(output: string, given: string, { stack, inbox }: Site): void {
  if (stack) mustBeIn(requestBuckets(stack, "write"), output, "write");
  if (output === inbox || within(inbox, output)) {
    throw new InputError("forbidden-location", `${given} is in the inbox, where results would start more runs`, {
      fix: "Give a plain name, and the results go to a folder of that name in the output.",
    });
  }
  if (output === `gs://${bucketOf(output)}`) {
    throw new InputError("bad-request", `${given} is a whole bucket`, {
      fix: `Name a folder in it, such as ${output}/results.`,
    });
  }
}
