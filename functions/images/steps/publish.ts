import { z } from "zod";
import { digest } from "../../../shared/digest/index.js";
import { gate, listVersions, passed, publishVersion } from "../../../shared/registry/index.js";
import { listedFile } from "../../../shared/runs/manifest.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { someOf } from "../../../shared/text/index.js";
import { judge } from "../evaluation/gates.js";
import { labelKey } from "../labels/spelling.js";
import { type Measures, measures } from "../outcome.js";
import { imagesRequest, outOf } from "../request.js";
import { evaluate } from "./evaluate.js";
import { trainModel } from "./train-model.js";

/** Stores the model as a version, which becomes current if it passes its gates. */
export const publish = defineRunStep({
  name: "images-publish",
  title: "Publishing the model",
  memoryMiB: 512,
  timeoutSeconds: 600,
  reads: [],
  writes: ["output"],
  uses: [],
  request: imagesRequest,
  result: z.object({
    version: z.string(),
    gates: z.array(gate),
    files: z.array(listedFile),
    warnings: z.array(z.string()),
  }),
  answer: (_published, { deploy = false }) => ({ deploy }),

  async run(run, { objects, clock }) {
    const { request } = run;
    const { source, seed, minAccuracy = null, maxAccuracyDrop } = request;
    const model = await trainModel.recall(run);
    const evaluation = await evaluate.recall(run);
    const published = await publishVersion(objects, outOf(request), {
      key: digest([model.key, evaluation.key, minAccuracy, maxAccuracyDrop]),
      pipeline: request.pipeline,
      run: run.ref.id,
      created: new Date(clock.nowMs()).toISOString(),
      files: model.files,
      hashed: true,
      inputs: { source, seed, training: model.key, evaluation: evaluation.key, ...model.facts },
      metrics: evaluation.measures,
      judge(current) {
        const old = measures.safeParse(current?.metrics).data;
        return judge(evaluation.measures, current && old && { version: current.version, measures: old }, request);
      },
    });

    const baseline = (await listVersions(objects, outOf(request))).find(
      ({ version }) => version === published.baseline,
    );
    const lost = lostLabels(measures.safeParse(baseline?.metrics).data, evaluation.measures);
    const warning = `Unlike ${baseline?.version}, the current model does not know: ${someOf(lost)}.`;
    return { ...published, warnings: passed(published) && lost.length > 0 ? [warning] : [] };
  },
});

function lostLabels(before: Measures | undefined, now: Measures): string[] {
  const known = new Set(now.perClass.map(({ label }) => labelKey(label)));
  return before?.perClass.map(({ label }) => label).filter((label) => !known.has(labelKey(label))) ?? [];
}
