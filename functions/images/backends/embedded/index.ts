/** The trainer that runs inside our own functions: a frozen backbone, and a softmax head fitted on its features. */
import pMap from "p-map";
import { z } from "zod";
import { digest, sha256 } from "../../../../shared/digest/index.js";
import { baseName, join } from "../../../../shared/locations/index.js";
import { readPixels } from "../../../../shared/pictures/index.js";
import type { Run } from "../../../../shared/runs/run.js";
import { StoredFormat } from "../../../../shared/stored/index.js";
import { compareText } from "../../../../shared/text/index.js";
import { type Dataset, isFitted } from "../../dataset/dataset.js";
import {
  BUILT_IN_SAMPLE,
  BUILT_IN_SHAPE,
  type Examples,
  exportClassifier,
  fitHead,
  learnBackbone,
  modelBytes,
  prepareBackbone,
  TRAINER_VERSION,
} from "../../model/index.js";
import type { ImagesRequest } from "../../request.js";
import { extractFeatures } from "../../steps/extract-features.js";
import type { Trainer, Training } from "../trainer.js";
import { backboneFile } from "./choose-backbone.js";
import { MODEL_FILE } from "./classify.js";
import { refuseTooLargeForCloud } from "./cloud-limit.js";
import { SHUFFLENET } from "./known-backbones.js";
import { evaluate, startTesting } from "./score.js";

const FEATURES_STAGE = "features";

/** A finished training job. It is kept under the digest of its input, so the same dataset is never trained twice. */
const jobs = new StoredFormat(
  "training job",
  1,
  z.object({
    model: z.string(),
    regularisation: z.number(),
    temperature: z.number(),
    validationAccuracy: z.number().nullable(),
  }),
);
const jobFile = ({ context }: Run, key: string, name: string): string =>
  join(context.settings.state, "jobs", key, name);

const backbones = new StoredFormat("backbone choice", 1, z.object({ backbone: z.string() }));
const choiceOf = (run: Run): string => join(run.scratch, "backbone.json");

export const embeddedTrainer: Trainer = {
  async check(run) {
    await loadPretrained(run);
  },

  checkSample({ context }, classSizes) {
    if (context.settings.stack) refuseTooLargeForCloud(classSizes);
  },

  async createDataset({ run, dataset }) {
    const { objects, settings } = run.context;
    const pretrained = await loadPretrained(run);
    const examples = dataset.images.filter(isFitted).map((image) => [image.sha256, image.label, image.use]);
    const labels = dataset.labels.map(({ label }) => label);
    const key = digest([TRAINER_VERSION, pretrained ? sha256(pretrained) : run.request.seed, labels, examples]);
    if (await isTrained(run, key)) return key;

    const bytes = pretrained ?? (await learnFrom({ run, dataset }));
    const backbone = join(settings.scratch, "backbones", `${sha256(bytes)}.onnx`);
    await objects.write(backbone, bytes);
    await backbones.create(objects, choiceOf(run), { backbone });
    return key;
  },

  async importData({ run, dataset }, key) {
    const choice = await backbones.find(run.context.objects, choiceOf(run));
    const items = (await isTrained(run, key)) ? [] : dataset.images.filter(isFitted);
    const references = items.map(({ at, sha256 }) => ({ at, sha256 }));
    await extractFeatures.plan(run, FEATURES_STAGE, choice ?? { backbone: "" }, references);
    return FEATURES_STAGE;
  },

  async train(training, key) {
    const { run } = training;
    if (!(await isTrained(run, key))) await runJob(training, key);
    const { model, ...facts } = await jobs.read(run.context.objects, jobFile(run, key, "job.json"));
    const builtIn = run.request.backbone === "builtin";
    const advice = `The model uses built-in features. Pretrained ones are usually much more accurate: add --backbone ${SHUFFLENET.name}, which downloads them once.`;
    return {
      key,
      files: { [MODEL_FILE]: jobFile(run, key, model) },
      facts: { trainer: "embedded", backbone: baseName(run.request.backbone), ...facts },
      warnings: builtIn ? [advice] : [],
    };
  },

  startTesting,
  evaluate,
};

async function isTrained(run: Run, key: string): Promise<boolean> {
  return (await run.context.objects.stat(jobFile(run, key, "job.json"))) !== undefined;
}

async function loadPretrained({ request, context }: Run<ImagesRequest>): Promise<Uint8Array | undefined> {
  const name = backboneFile(request, context);
  const options = { tensor: request.backboneTensor, pixels: request.backbonePixels };
  return name ? prepareBackbone(await modelBytes(context.objects, name), { name, ...options }) : undefined;
}

/** Ordering by content hash takes a fair sample of all the classes. */
async function learnFrom({ run, dataset }: Training): Promise<Uint8Array> {
  const images = dataset.images.filter(({ use }) => use === "training").sort((a, b) => compareText(a.sha256, b.sha256));
  const pixels = await pMap(
    images.slice(0, BUILT_IN_SAMPLE),
    async ({ at }) => readPixels(await run.context.objects.read(at), BUILT_IN_SHAPE),
    { concurrency: 4 },
  );
  return learnBackbone(pixels, run.request.seed);
}

async function runJob({ run, dataset }: Training, key: string): Promise<void> {
  const { objects, log, settings } = run.context;
  const vectors = await readFeatures(run);
  const head = await fitHead(
    {
      classes: dataset.labels.length,
      training: examplesOf(dataset, vectors, "training"),
      validation: examplesOf(dataset, vectors, "validation"),
    },
    {
      // In the cloud the workers are other instances, and say nothing of this one's cores.
      threads: settings.stack ? 1 : Math.min(settings.workers, 8),
      onProgress: (done, total) =>
        log.progress({ activity: "fit", title: "Training", unit: "fits", total, part: 0, done }),
    },
  );
  const { backbone } = await backbones.read(objects, choiceOf(run));
  const labels = dataset.labels.map(({ label }) => label);
  const bytes = await exportClassifier(await objects.read(backbone), head, labels);
  const model = `${sha256(bytes).slice(0, 16)}.onnx`;
  await objects.write(jobFile(run, key, model), bytes);
  const { regularisation, temperature, validationAccuracy } = head;
  await jobs.create(objects, jobFile(run, key, "job.json"), { model, regularisation, temperature, validationAccuracy });
}

async function readFeatures(run: Run): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  for await (const { features, images } of extractFeatures.outputs(run, FEATURES_STAGE)) {
    // The copy gives the floats an aligned buffer of their own.
    const floats = new Float32Array(new Uint8Array(await run.context.objects.read(features)).buffer);
    const width = floats.length / images;
    for (let at = 0; at < floats.length; at += width) vectors.push(floats.subarray(at, at + width));
  }
  return vectors;
}

function examplesOf(dataset: Dataset, vectors: Float32Array[], use: "training" | "validation"): Examples {
  const fitted = dataset.images.filter(isFitted);
  return {
    features: vectors.filter((_vector, at) => fitted[at]?.use === use),
    labels: fitted.filter((image) => image.use === use).map(({ label }) => label),
  };
}
