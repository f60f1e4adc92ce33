import { readdirSync, readFileSync } from "node:fs";
import { afterEach, expect, it, vi } from "vitest";
import {
  exportClassifier,
  fitHead,
  openBackbone,
  openClassifier,
  prepareBackbone,
} from "../../../functions/images/model/index.js";
import { readModel } from "../../../shared/onnx/index.js";
import { readPixels } from "../../../shared/pictures/index.js";
import { useRuntime } from "../../onnx/runtimes.js";
import { dataPath, describeWithData } from "../../support/data.js";
import { best, NONE, near } from "./support.js";

const KINDS = ["dandelion", "tulips"];

function prepare() {
  return prepareBackbone(readFileSync(dataPath("backbone/shufflenet-v2-12-int8.onnx")), { name: "shufflenet.onnx" });
}

function photos(from: number, to: number) {
  const files = KINDS.flatMap((kind) => {
    const folder = dataPath("flowers/images", kind);
    return readdirSync(folder)
      .sort()
      .slice(from, to)
      .map((name) => readFileSync(`${folder}/${name}`));
  });
  return Promise.all(files.map((bytes) => readPixels(bytes, { resize: 256, size: 224 })));
}

describeWithData("the ShuffleNet", () => {
  afterEach(() => void vi.unstubAllEnvs());

  it("is cut at its pooled features, into the same bytes on both runtimes", async () => {
    useRuntime("onnxruntime-node");
    const prepared = await prepare();
    expect((await readModel(prepared))?.outputs).toEqual([{ name: "611", type: 1, shape: [1, 1024] }]);
    useRuntime("onnxruntime-web");
    expect(Buffer.from(await prepare()).equals(prepared)).toBe(true);
  });

  it("makes a classifier that tells flowers apart, alike on both runtimes", async () => {
    useRuntime("onnxruntime-node");
    const prepared = await prepare();
    const backbone = await openBackbone(prepared);
    const features = await Promise.all((await photos(0, 20)).map(backbone.features)).finally(backbone.close);
    const training = { features, labels: features.map((_, index) => Math.floor(index / 20)) };
    const file = await exportClassifier(prepared, await fitHead({ classes: 2, training, validation: NONE }), KINDS);
    const unseen = await photos(20, 30);
    const classifyAll = async () => {
      const model = await openClassifier(file, "model.onnx");
      return (await Promise.all(unseen.map(model.classify)).finally(model.close)).map((answer) => [...answer]);
    };

    const native = await classifyAll();
    expect(native.filter((answer, index) => best(answer) === Math.floor(index / 10)).length).toBeGreaterThanOrEqual(16);
    useRuntime("onnxruntime-web");
    expect((await classifyAll()).flat()).toEqual(near(native.flat(), 1));
  });
});
