import { InputError } from "../../../../shared/errors/index.js";
import { ElementType, type Model, type Node, tensorNames, type Value } from "../../../../shared/onnx/index.js";
import { formatNumber } from "../../../../shared/text/index.js";
import { MAX_MODEL_SIDE } from "../../limits.js";
import { imageShape, PIXEL_SCALES, type PixelScale, type Preprocessing } from "../preprocessing.js";

/** ImageNet's habit, which nearly every pretrained model shares: the middle 224 pixels of 256. */
const USUAL = { size: 224, resize: 256 };
const PIXEL_TYPES: readonly (number | undefined)[] = [
  ElementType.float32,
  ElementType.float16,
  ElementType.float64,
  ElementType.uint8,
];

export function findImageInput(model: Model, name: string): Value {
  const image = model.inputs.find((input) => PIXEL_TYPES.includes(input.type) && layoutOf(input));
  if (image) return image;
  const found = model.inputs.map(
    ({ name, shape }) => `${name} [${shape?.map((size) => size || "?").join(", ") ?? "?"}]`,
  );
  throw new InputError(
    "backbone-no-image",
    `${name} has no RGB image input; it takes ${found.join(", ") || "nothing"}`,
    {
      fix: "Give --backbone a model whose input is float or uint8, shaped [batch, 3, size, size] or [batch, size, size, 3].",
    },
  );
}

/** A file does not say how its pixels were scaled, so without `pixels` this goes by the custom of its layout. */
export function guessPreprocessing(image: Value, name: string, pixels?: PixelScale): Preprocessing {
  const layout = layoutOf(image) ?? "NCHW";
  const sides = (layout === "NCHW" ? image.shape?.slice(2) : image.shape?.slice(1, 3)) ?? [];
  const [size = USUAL.size, other = size] = sides.filter((side) => typeof side === "number");
  if (size !== other) {
    throw new InputError("backbone-not-square", `${name} takes images of ${other} x ${size}, which are not square`, {
      fix: "Export it again with a square or a dynamic size, and give that file to --backbone.",
    });
  }
  if (size > MAX_MODEL_SIDE) {
    const message = `${name} takes images of ${size} pixels a side, and the limit is ${formatNumber(MAX_MODEL_SIDE)}`;
    throw new InputError("backbone-too-large", message, { fix: "Export it again with a smaller or a dynamic size." });
  }
  const bytes = image.type === ElementType.uint8;
  if (bytes && pixels && pixels !== "raw") {
    throw new InputError("backbone-pixels", `${name} takes bytes, which cannot hold pixels scaled as "${pixels}"`, {
      fix: "Leave out --backbone-pixels, or set it to raw.",
    });
  }
  const custom = bytes ? "raw" : layout === "NCHW" ? "imagenet" : "signed";
  return { resize: Math.round((size * USUAL.resize) / USUAL.size), size, layout, ...PIXEL_SCALES[pixels ?? custom] };
}

/** Makes the image input float32 and of one size. A dynamic batch stays so, and a fixed one becomes 1. */
export function settleInput(model: Model, image: Value, preprocessing: Preprocessing): Model {
  const shape = [typeof image.shape?.[0] === "number" ? 1 : "batch", ...imageShape(preprocessing)];
  const withInput = (name: string): Value[] =>
    model.inputs.map((input) => (input.name === image.name ? { name, type: ElementType.float32, shape } : input));
  if (image.type === ElementType.float32) return { ...model, inputs: withInput(image.name) };

  const taken = tensorNames(model);
  const fresh = (name: string): string => (taken.has(name) ? fresh(`${name}_`) : name);
  const [input, half, nudged] = [fresh("pixels"), fresh("half"), fresh("nudged")];
  const cast = (from: string): Node => ({
    op: "Cast",
    inputs: [from],
    outputs: [image.name],
    attributes: { to: image.type ?? ElementType.float32 },
  });
  // Cast truncates, and a caller's float arithmetic may turn 255 into 254.99998.
  const nodes =
    image.type === ElementType.uint8
      ? [{ op: "Add", inputs: [input, half], outputs: [nudged] }, cast(nudged)]
      : [cast(input)];
  return {
    ...model,
    inputs: withInput(input),
    nodes: [...nodes, ...model.nodes],
    constants: [...model.constants, { name: half, dims: [], values: Float32Array.of(0.5) }],
  };
}

function layoutOf({ shape = ["", "", "", ""] }: Value): Preprocessing["layout"] | undefined {
  if (shape.length !== 4) return undefined;
  const [, first, , last] = shape;
  if (first === 3) return "NCHW";
  if (last === 3) return "NHWC";
  return typeof first === "string" && (typeof last === "string" || (last ?? 0) > 4) ? "NCHW" : undefined;
}
