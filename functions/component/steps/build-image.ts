import type { Context } from "../../../shared/define/functions.js";
import { digest } from "../../../shared/digest/index.js";
import { join } from "../../../shared/locations/index.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { type BuildSource, builtImage } from "../builders/builder.js";
import { buildContextOf, builderFor } from "../builders/index.js";
import { programLocation } from "../compiled.js";
import { type PreparedRequest, preparedRequest } from "../request.js";
import { withSource } from "../source/open.js";

/** Its result is null for a request that names no image. */
export const buildImage = defineRunStep({
  name: "component-build-image",
  title: "Building the image",
  memoryMiB: 1024,
  timeoutSeconds: 1800,
  reads: ["sourceFiles"],
  writes: ["scratch"],
  uses: ["containers", "builds", "engines"],
  pushesImages: true,
  request: preparedRequest,
  result: builtImage.nullable(),
  async run({ request, scratch, record }, context) {
    if (!request.targetImage) return null;
    const id = digest([record.id, record.epoch, record.token]);
    const build = { source: sourceOf(request, context), options: request, scratch: join(scratch, "image"), id };
    return builderFor(request)(build, context);
  },
});

function sourceOf(request: PreparedRequest, { objects, settings }: Context): BuildSource {
  const { prepared } = request;
  if (prepared.kind === "function") return { kind: "function", program: programLocation(settings, prepared) };
  return {
    ...prepared,
    open: (use) => withSource(request, objects, (source) => use(buildContextOf(source, request.out, settings))),
  };
}
