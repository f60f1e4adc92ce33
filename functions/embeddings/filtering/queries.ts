/**
 * From rows of text to the pairs that training sees. Ids become numbers at once, as every later pass is then several
 * times quicker. `g` numbers a group and `i` an item; `place` numbers those that are kept, from 0 and without gaps.
 */
import { z } from "zod";
import { type Dialect, type Sql, sql, table } from "../../../shared/ports/warehouse.js";
import type { EmbeddingsRequest } from "../request.js";

export interface Tables {
  table(name: string): string;
}

export type Filters = Pick<
  EmbeddingsRequest,
  "minItemFrequency" | "maxGroupSize" | "oversizedGroups" | "evaluationGroups" | "seed"
>;

export const from = (run: Tables, name: string): Sql => table(run.table(name));

/** A seeded hash of an id, from 1 up to the prime 2^31 - 1. */
function draw({ sha256Hex }: Dialect, salt: string, id: Sql): Sql {
  return sql`1 + MOD(CAST(CONCAT('0x', SUBSTR(${sha256Hex(sql`CONCAT(${salt}, ${id})`)}, 1, 8)) AS INT64), 2147483646)`;
}

/** The product of two draws orders a group's items as a hash of each pair would, without hashing every row. */
const PAIR_DRAW = sql`MOD(kept.draw * items.draw, 2147483647)`;
const COMPLETE = sql`grp IS NOT NULL AND item IS NOT NULL`;

export const itemIds = (run: Tables, dialect: Dialect, { seed }: Filters): Sql => sql`
  SELECT item, ROW_NUMBER() OVER (ORDER BY item) AS i, ${draw(dialect, `${seed} item `, sql`item`)} AS draw
  FROM ${from(run, "given")} WHERE ${COMPLETE} GROUP BY item`;

export const groupIds = (run: Tables, dialect: Dialect, { seed }: Filters): Sql => sql`
  SELECT grp, ROW_NUMBER() OVER (ORDER BY grp) AS g, ${draw(dialect, `${seed} group `, sql`grp`)} AS draw
  FROM ${from(run, "given")} WHERE ${COMPLETE} GROUP BY grp`;

export const pairs = (run: Tables): Sql => sql`
  SELECT DISTINCT g, i FROM ${from(run, "given")}
  JOIN ${from(run, "item_ids")} USING (item) JOIN ${from(run, "group_ids")} USING (grp)`;

export const items = (run: Tables): Sql => sql`
  SELECT i, item, draw, frequency
  FROM (SELECT i, COUNT(*) AS frequency FROM ${from(run, "pairs")} GROUP BY i) AS counted
  JOIN ${from(run, "item_ids")} USING (i)`;

/** A group's size counts only the items that are frequent enough. */
export const sizes = (run: Tables, { minItemFrequency }: Filters): Sql => sql`
  SELECT g, COUNT(*) AS size FROM ${from(run, "pairs")} JOIN ${from(run, "items")} USING (i)
  WHERE frequency >= ${minItemFrequency} GROUP BY g`;

export const keptGroups = (run: Tables, { maxGroupSize, oversizedGroups }: Filters): Sql => sql`
  SELECT g, ROW_NUMBER() OVER (ORDER BY g) - 1 AS place, size, draw
  FROM ${from(run, "sizes")} JOIN ${from(run, "group_ids")} USING (g)
  WHERE size >= 2 ${oversizedGroups === "drop" ? sql`AND size <= ${maxGroupSize}` : sql``}`;

export function used(run: Tables, { minItemFrequency, maxGroupSize }: Filters): Sql {
  const candidates = sql`
    FROM ${from(run, "pairs")} JOIN ${from(run, "kept_groups")} AS kept USING (g)
    JOIN ${from(run, "items")} AS items USING (i) WHERE frequency >= ${minItemFrequency}`;
  return sql`
    SELECT place AS g, i ${candidates} AND size <= ${maxGroupSize}
    UNION ALL
    SELECT g, i FROM (
      SELECT place AS g, i, ROW_NUMBER() OVER (PARTITION BY place ORDER BY ${PAIR_DRAW}, i) AS turn
      ${candidates} AND size > ${maxGroupSize}
    ) AS ranked WHERE turn <= ${maxGroupSize}`;
}

/** `mark` depends on which groups hold the item, so the catalog stands for all the rows. */
export const catalog = (run: Tables): Sql => sql`
  SELECT i, item, draw, ROW_NUMBER() OVER (ORDER BY i) - 1 AS place, counted.frequency, mark
  FROM (
    SELECT i, COUNT(*) AS frequency, CAST(SUM(draw) AS INT64) AS mark
    FROM ${from(run, "used")} AS used JOIN ${from(run, "kept_groups")} AS kept ON used.g = kept.place GROUP BY i
  ) AS counted JOIN ${from(run, "item_ids")} USING (i)`;

export const members = (run: Tables): Sql =>
  sql`SELECT g, place AS i FROM ${from(run, "used")} JOIN ${from(run, "catalog")} USING (i)`;

/** Every row of the groups that are tested, with one of each held out. */
export const tested = (run: Tables, { evaluationGroups }: Filters): Sql => sql`
  SELECT used.g, kept.turn - 1 AS trial, items.place AS i,
    CASE WHEN ROW_NUMBER() OVER (PARTITION BY used.g ORDER BY ${PAIR_DRAW}, items.place) = 1 THEN 1 ELSE 0 END AS held
  FROM ${from(run, "used")} AS used
  JOIN (SELECT place, draw, ROW_NUMBER() OVER (ORDER BY draw, place) AS turn FROM ${from(run, "kept_groups")}) AS kept
    ON used.g = kept.place
  JOIN ${from(run, "catalog")} AS items ON used.i = items.i
  WHERE kept.turn <= ${evaluationGroups}`;

export const catalogRow = z.object({ item: z.string(), frequency: z.int(), mark: z.number() });
export const catalogRows = (run: Tables): Sql =>
  sql`SELECT item, frequency, mark FROM ${from(run, "catalog")} ORDER BY place`;
