/** The smallest pipeline that uses all of the core. It writes a file for each word of a text, and publishes the list. */
import { z } from "zod";
import { collect } from "../../../shared/collections/index.js";
import { option } from "../../../shared/define/options.js";
import { commonOptions, outcome, type Pipeline } from "../../../shared/define/pipeline.js";
import { digest, sha256 } from "../../../shared/digest/index.js";
import { InputError, PermanentError, TransientError } from "../../../shared/errors/index.js";
import { join } from "../../../shared/locations/index.js";
import { passed, publishVersion } from "../../../shared/registry/index.js";
import { POINTER_PATH } from "../../../shared/registry/pointer.js";
import { planCommit } from "../../../shared/runs/commit.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { defineTask } from "../../../shared/runs/tasks.js";

const request = z.strictObject({
  pipeline: z.literal("toy"),
  source: option(z.string(), { description: "A text." }),
  out: option(z.string(), { description: "The folder for the results." }),
  suffix: option(z.string().default(""), { description: "Added to each word." }),
  minWords: option(z.int().default(1), { description: "The gate." }),
  part: option(z.string().optional(), { description: "Shares the folder, and names the folder for its words." }),
  copy: option(z.string().optional(), { description: "A second place for the list.", location: true, writes: true }),
  replaces: option(z.array(z.string()).optional(), { description: "Paths to clear." }),
  ...commonOptions,
});
const common = { title: "Playing", memoryMiB: 256, timeoutSeconds: 60, uses: [], request } as const;

export const LANES = 2;

/** Words that make their task fail. Besides these, "later" makes the result provisional. */
const FAILURES: Record<string, () => Error> = {
  flaky: () => new TransientError("flaky", "The word is busy", { fix: "Wait." }),
  broken: () => new PermanentError("broken", "The word is broken", { fix: "Mend it." }),
  wrong: () => new InputError("wrong", "The word is wrong", { fix: "Change it." }),
};

export const spell = defineTask({
  ...common,
  name: "toy-spell",
  reads: [],
  writes: ["scratch"],
  unit: "words",
  itemsPerTask: 1,
  setup: z.null(),
  item: z.string(),
  output: z.object({ word: z.string(), from: z.string(), size: z.int() }),
  async run({ items: [word = ""] }, run, { objects }) {
    const failure = FAILURES[word];
    if (failure) throw failure();
    const [from, text] = [join(run.scratch, "words", digest(word)), word + run.request.suffix];
    await objects.write(from, text);
    return { word, from, size: text.length };
  },
});

export const read = defineRunStep({
  ...common,
  name: "toy-read",
  reads: ["source"],
  writes: ["scratch"],
  result: z.null(),
  async run(run, { objects }) {
    await spell.plan(run, "words", null, (await objects.read(run.request.source)).toString().split(" "), {
      lanes: LANES,
    });
    return null;
  },
});

const publish = defineRunStep({
  ...common,
  name: "toy-publish",
  reads: [],
  writes: ["scratch", "output"],
  result: z.null(),
  async run(run, { objects, clock }) {
    const { out, suffix, minWords, part, copy, replaces } = run.request;
    const spelled = await collect(spell.outputs(run, "words"));
    const list = spelled.map(({ word }) => word + suffix).join("\n");
    const [model, staged] = [join(run.scratch, "model.txt"), join(run.scratch, "list.txt")];
    await objects.write(model, list);
    await objects.write(staged, list);
    const published = await publishVersion(objects, out, {
      key: digest([list, minWords]),
      pipeline: "toy",
      run: run.ref.id,
      created: new Date(clock.nowMs()).toISOString(),
      files: { "model.txt": model },
      inputs: {},
      metrics: {},
      judge: () => [{ name: "words", passed: spelled.length >= minWords, detail: "" }],
    });
    const { version } = published;
    const status = passed(published) ? "succeeded" : "refused";
    await planCommit(run, {
      outcome: { status, counts: { words: spelled.length }, metrics: {}, outputs: { version }, warnings: [] },
      provisional: spelled.some(({ word }) => word === "later"),
      requires: [
        { path: `models/${version}/model.txt`, size: list.length },
        ...(passed(published) ? [{ path: POINTER_PATH, size: 0 }] : []),
      ],
      files: [
        ...spelled.map(({ word, ...file }) => ({ ...file, path: `${part ?? "words"}/${word}.txt` })),
        { path: "list.txt", from: staged, size: list.length },
      ],
      elsewhere: copy ? [{ from: model, to: copy, size: list.length, sha256: sha256(list) }] : [],
      replaces,
    });
    return null;
  },
});

export const toy: Pipeline<z.infer<typeof request>> = {
  name: "toy",
  version: 1,
  description: "Spell words",
  request,
  outcome,
  argument: "source",
  examples: [],
  functions: [read, spell, publish],
  assets: [],
  outputOption: "out",
  prepare: async (given, { objects }) => ({
    request: given,
    fingerprint: (await objects.read(given.source)).toString(),
  }),
  destination: ({ out, part }) => ({ folder: out, part, names: part ? [] : ["list.txt"] }),
  summarise: () => [],
  demo: () => Promise.reject(new Error("The toy has no demo")),
};
