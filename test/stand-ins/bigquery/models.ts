/** BigQuery ML's matrix factorisation: its statement, its rules and the shape of its weights, but not its arithmetic. */
import { Refusal } from "./refusals.js";
import type { TableReference, Tables } from "./tables.js";
import { parseTable } from "./translate.js";

export interface Model {
  reference: TableReference;
  options: Record<string, string>;
  /** The query that gives the ratings. */
  select: string;
}

const OPTIONS = new Set(
  `MODEL_TYPE FEEDBACK_TYPE NUM_FACTORS USER_COL ITEM_COL RATING_COL L2_REG WALS_ALPHA
   MAX_ITERATIONS EARLY_STOP MIN_REL_PROGRESS DATA_SPLIT_METHOD`.split(/\s+/),
);

export const NO_RESERVATION =
  "Training Matrix Factorization models is not available for on-demand usage. To train, please set up a reservation (flex or regular) based on instructions in BigQuery public docs.";

export function modelIn(query: string, project: string): Model | undefined {
  const [, name, list = "", select = ""] =
    /^\s*CREATE OR REPLACE MODEL `(.+?)` OPTIONS \((.+?)\) AS (.+)$/s.exec(query) ?? [];
  if (!name) return undefined;
  const pairs = list.split(",").map((option) => option.split("=").map((part) => part.trim().replaceAll("'", "")));
  return { reference: parseTable(name, project), options: Object.fromEntries(pairs), select };
}

/**
 * Keeps the model as the table that ML.WEIGHTS gives. An item's weights are a random projection of its ratings, so
 * items with like ratings are alike. A quarter of each lies on the user's side, and the factors are listed backwards.
 */
export async function train(tables: Tables, { reference, options }: Model, ratings: string) {
  const { MODEL_TYPE, NUM_FACTORS, USER_COL = "user", ITEM_COL = "item", RATING_COL = "rating" } = options;
  const unknown = Object.keys(options).find((name) => !OPTIONS.has(name));
  if (unknown) throw new Refusal("invalidQuery", `Unknown option: ${unknown}`);
  if (MODEL_TYPE !== "MATRIX_FACTORIZATION") throw new Refusal("invalidQuery", `Unknown model type: ${MODEL_TYPE}`);
  const factors = Number(NUM_FACTORS);
  if (!(factors >= 2 && factors <= 200)) throw new Refusal("invalidQuery", "NUM_FACTORS must be from 2 to 200");
  await tables.replace(
    reference,
    "TABLE",
    `WITH projected AS (
       SELECT ${USER_COL} AS id, factor,
         sum(greatest(${RATING_COL}, 0) * (CAST(hash(${ITEM_COL} || ' ' || factor) % 2001 AS DOUBLE) / 1000 - 1)) AS weight
       FROM (${ratings}), range(1, ${factors + 1}) AS factors(factor) GROUP BY ALL)
     SELECT side AS processed_input, CAST(id AS VARCHAR) AS feature,
       list({'factor': factor, 'weight': weight * share} ORDER BY factor DESC) AS factor_weights,
       CAST(share * id AS DOUBLE) AS intercept
     FROM projected, (VALUES ('${USER_COL}', 0.25), ('${ITEM_COL}', 0.75)) AS sides(side, share) GROUP BY id, side, share
     UNION ALL SELECT NULL, 'global__intercept__', NULL, 0.5`,
  );
}
