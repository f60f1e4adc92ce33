import { InputError } from "../../../../shared/errors/index.js";
import { join } from "../../../../shared/locations/index.js";
import type { ObjectReader } from "../../../../shared/ports/objects.js";
import { resolveVersion } from "../../../../shared/registry/index.js";
import { type Classifier, modelBytes, openClassifier } from "../../model/index.js";
import { SharedModel } from "./shared-model.js";

export const MODEL_FILE = "model.onnx";

/** The model file that a user means by a run's output folder, a version folder, or the file itself. */
export async function findModel(objects: ObjectReader, location: string): Promise<string> {
  if (await objects.stat(location)) return location;
  const file = join(await resolveVersion(objects, location), MODEL_FILE);
  if (await objects.stat(file)) return file;
  throw new InputError("no-model", `There is no model file at ${file}`, {
    fix: "If it was deleted, run the command that made it again. A model that AutoML trained answers only through Vertex AI.",
  });
}

const classifiers = new SharedModel<Classifier>();

/** While the model runs on one image, the next is being decoded. */
export const IMAGES_AT_ONCE = { concurrency: 2 };

export async function withClassifier<R>(
  objects: ObjectReader,
  uri: string,
  work: (classifier: Classifier) => Promise<R>,
): Promise<R> {
  const key = `${uri}\n${(await objects.stat(uri))?.generation}`;
  return classifiers.use(key, async () => openClassifier(await modelBytes(objects, uri), uri), work);
}

/** The indexes of the likeliest labels, best first. */
export function likeliest(probabilities: Float32Array, count: number): Array<{ index: number; confidence: number }> {
  return Array.from(probabilities, (confidence, index) => ({ index, confidence }))
    .sort((a, b) => b.confidence - a.confidence)
    .slice(0, count)
    .map(({ index, confidence }) => ({ index, confidence: Math.round(confidence * 1e6) / 1e6 }));
}
