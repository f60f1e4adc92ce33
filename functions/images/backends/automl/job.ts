import { z } from "zod";
import { Pending } from "../../../../shared/define/functions.js";
import { digest } from "../../../../shared/digest/index.js";
import { PermanentError } from "../../../../shared/errors/index.js";
import { join } from "../../../../shared/locations/index.js";
import { madeAt, once } from "../../../../shared/runs/once.js";
import { StoredFormat } from "../../../../shared/stored/index.js";
import { formatNumber } from "../../../../shared/text/index.js";
import type { TrainedModel } from "../trainer.js";
import { budgetOf, refuseUnfitStack } from "./admit.js";
import { importWarnings } from "./import.js";
import { Ledger } from "./ledger.js";
import { keepEvaluation } from "./measures.js";
import type { Keyed } from "./places.js";
import { type Try, tryOf } from "./tries.js";

/** What a version holds in place of a model file. */
export const MODEL_NOTE = "model.json";

const modelNote = z.object({
  /** The model's resource name in Vertex AI. */
  model: z.string(),
  trainingPipeline: z.string(),
  budgetMilliNodeHours: z.number(),
  costMilliNodeHours: z.number().nullable(),
  /** The model answers with `name`. */
  labels: z.array(z.object({ label: z.string(), name: z.string() })),
});
type ModelNote = z.infer<typeof modelNote>;

export const modelNotes = new StoredFormat("AutoML model note", 1, modelNote);

const PAY_AGAIN = "Running the same request again starts a new job, which is paid for and counted against the month.";

export async function hasJob(training: Keyed): Promise<boolean> {
  return (await madeAt(training.run.context, (await tryOf(training, "job")).folder)) !== undefined;
}

export async function train(training: Keyed, dataset: string): Promise<TrainedModel | Pending> {
  const { run, vertex } = training;
  const { objects } = run.context;
  const job = await tryOf(training, "job");
  const note =
    (await modelNotes.find(objects, join(job.folder, MODEL_NOTE))) ?? (await awaitJob(training, dataset, job));
  if (note instanceof Pending) return note;

  const { model, trainingPipeline, budgetMilliNodeHours, costMilliNodeHours } = note;
  const evaluation = await vertex.evaluation(model);
  if (!evaluation) {
    const message = `The model that was trained on these images, ${model}, has been deleted`;
    return job.fail(new PermanentError("automl-model-gone", message, { fix: PAY_AGAIN }));
  }
  await keepEvaluation(training, evaluation);

  const warnings = await importWarnings(training);
  if (budgetMilliNodeHours !== budgetOf(run.request)) {
    warnings.push(
      `These images were trained on before, with a budget of ${formatNumber(budgetMilliNodeHours)}, and that model is used. Another --seed makes a new dataset and so a new job.`,
    );
  }
  // A run's own copy spells the labels as its catalog does. Parsing fixes the order of the keys, and so the bytes.
  const file = join(run.state, "automl", MODEL_NOTE);
  await modelNotes.create(objects, file, modelNote.parse({ ...note, labels: training.dataset.labels }));
  const { auPrc, logLoss } = evaluation;
  return {
    key: digest([model, training.dataset.labels]),
    files: { [MODEL_NOTE]: file },
    facts: { trainer: "automl", model, trainingPipeline, budgetMilliNodeHours, costMilliNodeHours, auPrc, logLoss },
    warnings,
  };
}

async function awaitJob(training: Keyed, dataset: string, { key, folder, fail }: Try): Promise<ModelNote | Pending> {
  const { run, vertex, displayName } = training;
  const budget = budgetOf(run.request);
  const ledger = new Ledger(run.context);
  const made = await once(run.context, folder, {
    find: () => vertex.findJob(key).then((name) => (name ? { name } : undefined)),
    async reserve() {
      // The stack's caps may have been lowered since the run was let in.
      refuseUnfitStack(run.request, run.context.settings);
      await ledger.enter(key, budget);
    },
    create: async () => ({ name: await vertex.createJob({ key, displayName, dataset, budgetMilliNodeHours: budget }) }),
    release: () => ledger.strike(key),
  });
  if (made instanceof Pending) return made;

  const job = await vertex.job(made.name);
  if (job?.state === "running") return new Pending();
  if (job?.state !== "succeeded") {
    const message = `The AutoML job ${made.name} ${job ? `failed: ${job.error}` : "has been deleted"}`;
    return fail(new PermanentError("automl-failed", message, { fix: PAY_AGAIN }));
  }
  const { state: _state, ...result } = job;
  const note = { ...result, trainingPipeline: made.name, labels: training.dataset.labels };
  return modelNotes.create(run.context.objects, join(folder, MODEL_NOTE), note);
}
