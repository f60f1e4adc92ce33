import { InputError } from "../../../shared/errors/index.js";
import { type Model, readModel } from "../../../shared/onnx/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { formatBytes } from "../../../shared/text/index.js";
import { MAX_MODEL_BYTES } from "../limits.js";

const LFS_POINTER = "version https://git-lfs";

/** A file that the user gave as a model, unless it is too large to be one. */
export async function modelBytes(objects: ObjectReader, uri: string): Promise<Buffer> {
  if (((await objects.stat(uri))?.size ?? 0) <= MAX_MODEL_BYTES) return objects.read(uri);
  throw new InputError("model-too-large", `${uri} is larger than ${formatBytes(MAX_MODEL_BYTES)}`, {
    fix: "Check that it is the .onnx file that you meant. If so, choose a smaller model, or quantise it.",
  });
}

/** A whole ONNX model, or an error that says what the file is instead. `fix` tells the user which file was wanted. */
export async function readModelFile(bytes: Uint8Array, name: string, fix: string): Promise<Model> {
  if (new TextDecoder().decode(bytes.subarray(0, LFS_POINTER.length)) === LFS_POINTER) {
    throw new InputError("model-lfs-pointer", `${name} is a Git LFS pointer, not the model that it points to`, {
      fix: `Run "git lfs pull" in its repository, or download the file itself. ${fix}`,
    });
  }
  const model = await readModel(bytes);
  if (!model) throw new InputError("model-not-onnx", `${name} is not an ONNX model, or is cut short`, { fix });
  if (model.externalData) {
    throw new InputError("model-external-weights", `${name} keeps its weights in other files`, {
      fix: `Save it as one file, in Python with onnx.save(onnx.load("old.onnx"), "new.onnx"). ${fix}`,
    });
  }
  return model;
}
