import { InputError, messageOf } from "../../../../shared/errors/index.js";
import {
  dependents,
  floatsOf,
  type Model,
  openSession,
  prune,
  runtimeName,
  type Tensor,
  writeModel,
} from "../../../../shared/onnx/index.js";
import { readDescription, withDescription } from "../metadata.js";
import { readModelFile } from "../model-file.js";
import { PIXEL_SCALES, type PixelScale, type Preprocessing, toInput } from "../preprocessing.js";
import { findFeatureTensor } from "./feature-tensor.js";
import { endInFeatureVector } from "./feature-vector.js";
import { findImageInput, guessPreprocessing, settleInput } from "./image-input.js";
import { withUnsignedWeights } from "./unsigned-weights.js";

/** The oldest that ONNX Runtime supports. An older file still runs when none of its operators has changed since. */
const OLDEST_OPSET = 7;
const NAME_A_TENSOR =
  "Set --backbone-tensor to the input of the model's last layer; a viewer such as Netron shows names.";

/** Any image model, as one that describes itself and whose only output is the feature vector. `name` is for messages. */
export async function prepareBackbone(
  onnx: Uint8Array,
  { name, tensor: named, pixels }: { name: string; tensor?: string; pixels?: PixelScale },
): Promise<Uint8Array> {
  const original = await readModelFile(onnx, name, "Give --backbone a whole .onnx file, or a known backbone's name.");
  const ours = readDescription(original, name);
  const image = findImageInput(original, name);
  const preprocessing = ours
    ? { ...ours.preprocessing, ...(pixels && PIXEL_SCALES[pixels]) }
    : guessPreprocessing(image, name, pixels);
  const tensor = named ?? ours?.features ?? findFeatureTensor(original, image.name);
  requireTensor(original, image.name, tensor, name);

  const opsets = { ...original.opsets, "": Math.max(original.opsets[""] ?? 0, OLDEST_OPSET) };
  const model = settleInput(withUnsignedWeights({ ...original, opsets }), image, preprocessing);
  const trunk = prune(model, [{ name: tensor }]);
  requireOneInput(trunk, name);
  const sample = await tryOut(trunk, preprocessing, name);
  const batch = trunk.inputs[0]?.shape?.[0] ?? 1;
  const backbone = endInFeatureVector(model, { tensor, sample, layout: preprocessing.layout, batch });
  if (!backbone?.outputs[0]) {
    const message = `"${tensor}" in ${name} has the shape [${sample.dims.join(", ")}], which is not one image's features`;
    throw new InputError("backbone-tensor", message, { fix: NAME_A_TENSOR });
  }
  if (!floatsOf(await tryOut(backbone, preprocessing, name)).every(Number.isFinite)) {
    throw new InputError("backbone-not-finite", `"${tensor}" in ${name} is infinite or NaN for a test image`, {
      fix: "Set --backbone-pixels to the scale that the model was trained on, or choose another --backbone-tensor.",
    });
  }
  return writeModel(withDescription(backbone, { preprocessing, features: backbone.outputs[0].name }));
}

function requireTensor(
  model: Model,
  image: string,
  tensor: string | undefined,
  name: string,
): asserts tensor is string {
  const live = dependents(model, image);
  if (tensor !== undefined && tensor !== image && live.has(tensor)) return;
  const problem = tensor === undefined ? "no output" : `no tensor "${tensor}"`;
  const last = [...live].slice(1).slice(-8).join(", ") || "none";
  throw new InputError("backbone-tensor", `${name} computes ${problem} from the image; its last tensors are: ${last}`, {
    fix: NAME_A_TENSOR,
  });
}

function requireOneInput({ inputs }: Model, name: string): void {
  if (inputs.length === 1) return;
  const needed = inputs.map((input) => input.name).join(", ");
  throw new InputError("backbone-inputs", `${name} needs more than an image: its inputs are ${needed}`, {
    fix: "Set --backbone-tensor to a tensor that depends on the image alone, or give --backbone the image model only.",
  });
}

/** The model's one output for a test pattern. Files seldom declare inner shapes, so running is the way to learn them. */
async function tryOut(model: Model, preprocessing: Preprocessing, name: string): Promise<Tensor> {
  const pattern = new Uint8Array(preprocessing.size ** 2 * 3).map((_, index) => (index * 37) % 251);
  try {
    const session = await openSession(await writeModel(model));
    const outputs = await session
      .run({ [model.inputs[0]?.name ?? ""]: toInput(pattern, preprocessing) })
      .finally(() => session.close());
    return Object.values(outputs)[0] ?? { dims: [], data: undefined };
  } catch (cause) {
    const runtime = await runtimeName();
    const install =
      runtime === "onnxruntime-web"
        ? ' "npm install onnxruntime-node@1.27.0 --ignore-scripts" adds more operators.'
        : "";
    throw new InputError("backbone-rejected", `${runtime} cannot run ${name}: ${messageOf(cause).trim()}`, {
      fix: `Export it again with standard operators, opset 13 to 21 and a batch of 1, or choose another --backbone.${install}`,
      cause,
    });
  }
}
