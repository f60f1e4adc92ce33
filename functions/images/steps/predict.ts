import pMap from "p-map";
import { z } from "zod";
import { defineEndpoint } from "../../../shared/define/functions.js";
import { InputError, TrainyardError } from "../../../shared/errors/index.js";
import { isAbsolute, join } from "../../../shared/locations/index.js";
import { readPixels } from "../../../shared/pictures/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { formatBytes } from "../../../shared/text/index.js";
import { findModel, IMAGES_AT_ONCE, likeliest, withClassifier } from "../backends/embedded/classify.js";
import { MAX_PREDICT_BYTES } from "../limits.js";

export const prediction = z.object({
  image: z.string(),
  /** Best first. Empty when the file could not be read. */
  predictions: z.array(z.object({ label: z.string(), confidence: z.number() })),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
});
export type Prediction = z.infer<typeof prediction>;

export const predictions = z.array(prediction);

/** A location, or the file itself. */
const image = z.union([z.string(), z.object({ name: z.string().optional(), content: z.base64() })]);

/** Classifies a batch of images. A bad image gets an error of its own, and the rest go on. */
export const predict = defineEndpoint({
  name: "images-predict",
  title: "Classifying",
  memoryMiB: 2048,
  timeoutSeconds: 300,
  reads: ["source", "output"],
  writes: [],
  uses: [],
  input: z.strictObject({
    /** A location, or in the cloud the NAME of `images/NAME` in the output bucket. */
    model: z.string().min(1),
    images: z.array(image).min(1).max(100),
    top: z.int().positive().default(5),
  }),
  output: predictions,

  async run({ model, images, top }, { objects, settings: { stack } }) {
    const location = stack && !isAbsolute(model) ? join(`gs://${stack.buckets.output}/images`, model) : join(model);
    return withClassifier(objects, await findModel(objects, location), ({ classify, preprocessing, labels }) => {
      const classifyOne = async (given: z.infer<typeof image>, at: number): Promise<Prediction> => {
        const name = typeof given === "string" ? given : (given.name ?? String(at));
        try {
          const bytes =
            typeof given === "string" ? await readImage(objects, given) : Buffer.from(given.content, "base64");
          const best = likeliest(await classify(await readPixels(bytes, preprocessing)), top);
          return {
            image: name,
            predictions: best.map(({ index, confidence }) => ({ label: labels[index] ?? "", confidence })),
          };
        } catch (error) {
          if (!(error instanceof TrainyardError)) throw error;
          return { image: name, predictions: [], error: { code: error.code, message: error.message } };
        }
      };
      return pMap(images, classifyOne, IMAGES_AT_ONCE);
    });
  },
});

async function readImage(objects: ObjectReader, uri: string): Promise<Buffer> {
  if (((await objects.stat(uri))?.size ?? 0) <= MAX_PREDICT_BYTES) return objects.read(uri);
  throw new InputError("too-large", `The file is larger than ${formatBytes(MAX_PREDICT_BYTES)}`, { fix: "Shrink it." });
}
