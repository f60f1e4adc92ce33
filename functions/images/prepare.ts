import type { Context } from "../../shared/define/functions.js";
import type { Prepared } from "../../shared/define/pipeline.js";
import { InputError } from "../../shared/errors/index.js";
import { join, within } from "../../shared/locations/index.js";
import type { Settings } from "../../shared/settings/index.js";
import { admit, budgetOf, refuseUnfitStack } from "./backends/automl/admit.js";
import { lastUndoing } from "./backends/automl/serving.js";
import { chooseBackbone } from "./backends/embedded/choose-backbone.js";
import { FILES } from "./files.js";
import type { ImagesRequest } from "./request.js";
import { fingerprintSource } from "./sources/fingerprint.js";
import { openSource } from "./sources/open.js";

type Preparing = Context<"http" | "warehouse">;

export async function prepare(request: ImagesRequest, context: Preparing): Promise<Prepared<ImagesRequest>> {
  refuseOtherRegion(request, context.settings);
  refuseOverlap(request);
  if (request.trainer === "automl") return prepareAutoml(request, context);

  const catalog = await openSource(request, context);
  // A dry run downloads nothing, not even a backbone.
  const skip = request.trainer === "none" || (request.dryRun && request.backbone === "shufflenet");
  const chosen = skip ? { backbone: "builtin", fingerprint: "" } : await chooseBackbone(request, context);
  const { fingerprint, stripPrefix } = await fingerprintSource(catalog, request, context);
  return {
    request: { ...request, backbone: chosen.backbone, stripPrefix },
    fingerprint: [fingerprint, chosen.fingerprint],
  };
}

async function prepareAutoml(given: ImagesRequest, context: Preparing): Promise<Prepared<ImagesRequest>> {
  refuseUnfitStack(given, context.settings);
  if (given.undeploy) return { request: given, fingerprint: null };

  const { fingerprint, stripPrefix } = await fingerprintSource(await openSource(given, context), given, context);
  // Vertex AI measures the model on the test split alone, so no spare image is fetched.
  const request = { ...given, stripPrefix, evaluationImages: 0, budgetMilliNodeHours: budgetOf(given) };
  await admit(request, fingerprint, context);
  const undoing = request.deploy && request.out ? await lastUndoing(request, context) : "";
  return { request, fingerprint: [fingerprint, undoing] };
}

function refuseOtherRegion({ region }: ImagesRequest, { stack }: Settings): void {
  if (!stack || !region || region === stack.region) return;
  throw new InputError("wrong-region", `The request must run in ${region}, and this stack is in ${stack.region}`, {
    fix: `Change --region or leave it out, or use a stack whose region is ${region}.`,
  });
}

/** A commit replaces what an earlier one wrote, so none of that may be the source. */
function refuseOverlap({ source, out }: ImagesRequest): void {
  if (!out) return;
  const ours = ["spares", ...Object.values(FILES)].map((name) => join(out, name));
  const overlaps = [out, join(out, "images"), ...ours].some(
    (place) => source === place || (place !== out && within(place, source)),
  );
  if (!overlaps) return;
  throw new InputError("output-overlaps-source", `The run would write its results into its own source, ${source}`, {
    fix: "Give --out a folder of its own.",
  });
}
