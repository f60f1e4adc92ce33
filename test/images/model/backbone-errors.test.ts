import { expect, it } from "vitest";
import { prepareBackbone } from "../../../functions/images/model/index.js";
import { InputError } from "../../../shared/errors/index.js";
import { describeOnEachRuntime } from "../../onnx/runtimes.js";
import { field, graphPart, integer } from "../../onnx/wire.js";
import { itSurvivesFuzzing } from "../../support/fuzz.js";
import { classifier, network, vector } from "./networks.js";

const whole = () => network(classifier);
const shaped =
  (...shape: number[]) =>
  () =>
    network(classifier, { input: { shape } });
const external = graphPart(field(5, field(8, "w"), integer(14, 1)));
const mask = { otherInputs: [{ name: "mask", type: 1, shape: [1] }] };

const CASES: [string, () => Promise<Uint8Array> | Uint8Array, RegExp, string, object?][] = [
  ["a web page", () => Buffer.from("<!doctype html>"), /not an ONNX model/, "--backbone"],
  ["half a file", async () => (await whole()).subarray(0, 400), /cut short/, "--backbone"],
  [
    "a Git LFS pointer",
    () => Buffer.from("version https://git-lfs.github.com/spec/v1\n"),
    /LFS pointer/,
    "git lfs pull",
  ],
  ["external weights", async () => Buffer.concat([await whole(), external]), /other files/, "one file"],
  ["a model of sound", shaped(1, 16000), /no RGB image input; it takes data \[1, 16000\]/, "--backbone"],
  ["a model of grey images", shaped(1, 1, 28, 28), /no RGB image input/, "--backbone"],
  ["an oblong input", shaped(1, 3, 8, 12), /12 x 8/, "square"],
  ["a second input", () => network((g, map) => g.node("Mul", [map, "mask"]), mask), /mask, data/, "--backbone-tensor"],
  ["an unknown operator", () => network((g, map) => g.node("Teleport", [map])), /cannot run.*Teleport/s, "--backbone"],
  ["an opset from the future", () => network(classifier, { opset: 99 }), /cannot run/, "opset"],
  ["a misspelt tensor", whole, /no tensor "flatten".*Flatten\.0/, "--backbone-tensor", { tensor: "flatten" }],
  ["weights as the tensor", whole, /no tensor "constant.0"/, "--backbone-tensor", { tensor: "constant.0" }],
  ["a single number", () => network((g, map) => g.node("ReduceMax", [map])), /\[1, 1, 1, 1\]/, "--backbone-tensor"],
  [
    "infinite features",
    () => network((g, map) => g.node("Div", [vector(g, map), g.scalar(0)])),
    /infinite/,
    "--backbone-pixels",
  ],
  [
    "scaled pixels for bytes",
    () => network(classifier, { input: { type: 2 } }),
    /takes bytes/,
    "--backbone-pixels",
    { pixels: "signed" },
  ],
];

describeOnEachRuntime("a file that cannot be a backbone", () => {
  it.each(CASES)("is refused with a cause and a fix: %s", async (_, make, cause, fix, options = {}) => {
    const error = await prepareBackbone(await make(), { name: "net.onnx", ...options }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain("net.onnx");
    expect(error.message).toMatch(cause);
    expect(error.fix).toContain(fix);
  });
});

it("refuses a backbone that takes pictures of 100,000 pixels a side, before making one", async () => {
  const onnx = await network(classifier, { input: { shape: [1, 3, 100_000, 100_000] } });
  await expect(prepareBackbone(onnx, { name: "big.onnx" })).rejects.toMatchObject({ code: "backbone-too-large" });
});

itSurvivesFuzzing("a backbone file", {
  samples: async () => [await network(classifier), await prepareBackbone(await network(classifier), { name: "a" })],
  parse: (bytes) => prepareBackbone(bytes, { name: "a.onnx" }),
  quick: 100,
});
