/**
 * Training by BigQuery ML, which costs money. Each try is claimed under the digest of its input before it starts, and
 * is named for that claim. So any later call, of this run or another, finds the job and never pays for a second.
 */
import { z } from "zod";
import type { Context } from "../../../shared/define/functions.js";
import { hasCode, InputError, PermanentError, type TrainyardError } from "../../../shared/errors/index.js";
import { join } from "../../../shared/locations/index.js";
import type { Factoriser, Warehouse } from "../../../shared/ports/warehouse.js";
import { StoredFormat } from "../../../shared/stored/index.js";
import { writeVectors } from "./stored.js";

const claims = new StoredFormat("training claim", 1, z.object({ execution: z.string() }));
/** How often one execution tries a job that fails for a passing reason. */
const MOST_TRIES = 3;

export function factoriserOf({ factoriser }: Warehouse): Factoriser {
  if (factoriser) return factoriser;
  throw new InputError("needs-stack", "--method bqml trains in BigQuery ML, which a run on one machine cannot do", {
    fix: 'Use --method pmi-als, which fits the same scores here, or send the request to a stack with "trainyard run --cloud".',
  });
}

export interface Job {
  /** A digest of everything that the model depends on. */
  key: string;
  execution: string;
  items: number;
  dimensions: number;
  /** Makes the table of scores, and gives its name. */
  makeScores(): Promise<string>;
}

/** Takes the job as far as it can go now. Once it is done, gives the location of its vectors. */
export async function advance(job: Job, context: Context<"warehouse">): Promise<string | undefined> {
  const { objects, settings, warehouse } = context;
  const factoriser = factoriserOf(warehouse);
  const folder = join(settings.state, "jobs", `bqml-${job.key}`);
  const vectors = join(folder, "vectors.f32");
  if (await objects.stat(vectors)) return vectors;

  for (let number = 1, ownFailures = 0; ; number++) {
    const claim = await claims.create(objects, join(folder, `try-${number}.json`), { execution: job.execution });
    const name = `model_${job.key}_${number}`;
    const state = await factoriser.state(name);
    if (state === "absent") await factoriser.start(name, await job.makeScores(), job.dimensions);
    if (state === "absent" || state === "running") return undefined;

    const failure = state === "done" ? await extract(factoriser, name, job, vectors, context) : state;
    if (!failure) return vectors;
    // What failed for an earlier execution may have been mended since.
    if (claim.execution !== job.execution) continue;
    if (failure.kind !== "transient") throw failure;
    if (++ownFailures < MOST_TRIES) continue;
    throw new PermanentError("training-failed", `BigQuery ML failed ${MOST_TRIES} times. ${failure.message}`, {
      fix: "Send the request again later.",
    });
  }
}

/** An item's vector is the sum of its two sides', as is its bias. Gives an error if the model has expired. */
async function extract(
  factoriser: Factoriser,
  name: string,
  { items, dimensions }: Job,
  uri: string,
  { objects }: Context,
): Promise<TrainyardError | undefined> {
  const [values, biases] = [new Float32Array(items * dimensions), new Float32Array(items)];
  try {
    for await (const { item, weights, intercept } of factoriser.factors(name)) {
      if (weights.length !== dimensions || !(item in biases)) throw strangeWeights(name, item, weights.length);
      weights.forEach((weight, at) => {
        (values[item * dimensions + at] as number) += weight;
      });
      (biases[item] as number) += intercept;
    }
  } catch (error) {
    if (error instanceof PermanentError && hasCode(error, "not-found")) return error;
    throw error;
  }
  await writeVectors(objects, uri, { count: items, dimensions, values }, biases);
  return undefined;
}

function strangeWeights(name: string, item: number, factors: number): PermanentError {
  const message = `The model ${name} has ${factors} factors for item ${item}, which is not what it was trained for`;
  return new PermanentError("bad-model", message, { fix: "Delete that model, and send the request again." });
}
