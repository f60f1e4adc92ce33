/** Matrix factorisation by BigQuery ML. A job and its model share a name, so either can be found from it. */
import { z } from "zod";
import { hasCode, messageOf, PermanentError, toTrainyardError } from "../../errors/index.js";
import { type Factoriser, Sql, sql, table, type Warehouse } from "../../ports/warehouse.js";
import { type Api, pathOf } from "./api.js";
import { explainJob } from "./failures.js";
import { insert, type JobPlan, type JobReference, job, locatedAt } from "./jobs.js";
import { render, type TableReference } from "./statement.js";

interface Place extends Pick<Warehouse, "query"> {
  api(): Api;
  plan(action: string): JobPlan;
  referenceTo(name: string): TableReference;
}

/** The first is said of on-demand billing, and the second of a reservation in the Standard edition. */
const NO_RESERVATION = /not available for on-demand|disallowed in STANDARD edition/i;

const weightsRow = z.object({ feature: z.string(), weights: z.string(), intercept: z.number() });

export function bigQueryMl({ api, plan, referenceTo, query }: Place): Factoriser {
  function referenceOf(name: string, { location }: JobPlan): JobReference {
    // Job ids belong to the project, which other stacks may share.
    const { projectId, datasetId, tableId } = referenceTo(name);
    return { projectId, jobId: `trainyard_model_${datasetId}_${tableId}`, location };
  }

  return {
    async start(name, scores, dimensions) {
      const starting = plan("train a model");
      const configuration = {
        query: render(createModel(name, scores, dimensions), referenceTo),
        labels: { trainyard: starting.purpose },
      };
      await insert(api(), starting, { jobReference: referenceOf(name, starting), configuration }).catch(
        (error: unknown) => {
          throw explainReservation(error, starting);
        },
      );
    },

    async state(name) {
      const looking = plan("train a model");
      const { projectId, jobId, location } = referenceOf(name, looking);
      const call = { action: looking.action, path: pathOf(projectId, "jobs", jobId), query: locatedAt(location) };
      try {
        const { state, errorResult } = (await api().json(call, job)).status;
        if (state !== "DONE") return "running";
        if (!errorResult) return "done";
        return toTrainyardError(explainReservation(explainJob(errorResult, `${call.action} (job ${jobId})`), looking));
      } catch (error) {
        if (hasCode(error, "not-found")) return "absent";
        throw error;
      }
    },

    async *factors(name) {
      // The one row without a `processed_input` is the global intercept.
      const weights = sql`
        SELECT feature, intercept,
          (SELECT STRING_AGG(CAST(w.weight AS STRING), ',' ORDER BY w.factor) FROM UNNEST(factor_weights) AS w) AS weights
        FROM ML.WEIGHTS(MODEL ${table(name)}) WHERE processed_input IS NOT NULL`;
      for await (const row of query(weights, weightsRow)) {
        yield { item: Number(row.feature), weights: row.weights.split(",").map(Number), intercept: row.intercept };
      }
    },
  };
}

function createModel(name: string, scores: string, dimensions: number): Sql {
  if (!Number.isSafeInteger(dimensions)) throw new Error("A model's dimensions must be a whole number");
  return sql`
    CREATE OR REPLACE MODEL ${table(name)} OPTIONS (
      MODEL_TYPE = 'MATRIX_FACTORIZATION', FEEDBACK_TYPE = 'IMPLICIT', NUM_FACTORS = ${new Sql([String(dimensions)])},
      USER_COL = 'item1', ITEM_COL = 'item2', RATING_COL = 'score', WALS_ALPHA = 1, DATA_SPLIT_METHOD = 'NO_SPLIT'
    ) AS SELECT item1, item2, score FROM ${table(scores)}`;
}

function explainReservation(cause: unknown, { location }: JobPlan): unknown {
  if (!NO_RESERVATION.test(messageOf(cause))) return cause;
  const where = location ? ` in ${location}` : "";
  const message = `BigQuery ML trains this model only on reserved Enterprise slots, and the project has none${where}`;
  return new PermanentError("no-reservation", message, {
    fix: `Assign an Enterprise or Enterprise Plus reservation${where} to the project, for QUERY jobs. Or leave out --method, since the other methods need none.`,
    cause,
  });
}
