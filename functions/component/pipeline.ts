import type { Pipeline } from "../../shared/define/pipeline.js";
import { imageStands } from "./builders/index.js";
import { demo } from "./demo.js";
import { FILES, IMAGE_ARCHIVE } from "./files.js";
import { onDrop } from "./inbox.js";
import { type ComponentOutcome, componentOutcome } from "./outcome.js";
import { prepare } from "./prepare.js";
import { type ComponentRequest, componentRequest, preparedRequest } from "./request.js";
import { buildImage } from "./steps/build-image.js";
import { writeFiles } from "./steps/write-files.js";
import { summarise } from "./summary.js";

export const component: Pipeline<ComponentRequest, ComponentOutcome> = {
  name: "component",
  version: 1,
  description: "Make a container image and a Kubeflow pipeline step from a typed function",
  request: componentRequest,
  outcome: componentOutcome,
  argument: "source",
  examples: [
    "trainyard component count.ts --out count",
    "trainyard component count.ts --out count --target-image registry.example.org/lab/count",
    "trainyard component steps.ts --export resize --out resize --ir",
    "trainyard component Dockerfile --out built --target-image registry.example.org/lab/tools",
  ],
  functions: [buildImage, writeFiles],
  needsNoWorkers: true,

  assets: [],
  outputOption: "out",
  onDrop,

  prepare,
  destination: (request) => ({ folder: request.out, names: namesWritten(request) }),
  stillHolds: async ({ metrics: { image } }, context) => !image || imageStands(image, context),
  summarise,
  demo,
};

function namesWritten(request: ComponentRequest): string[] {
  const isFunction = preparedRequest.safeParse(request).data?.prepared.kind !== "dockerfile";
  return [
    ...(isFunction ? [FILES.component, FILES.program, FILES.dockerfile] : []),
    ...(request.ir ? [FILES.ir] : []),
    ...(request.targetImage ? [FILES.reference] : []),
    ...(request.imageArchive ? [IMAGE_ARCHIVE] : []),
    FILES.report,
  ];
}
