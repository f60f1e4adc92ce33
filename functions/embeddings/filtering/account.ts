/** What became of every row. */
import { z } from "zod";
import { collect } from "../../../shared/collections/index.js";
import { type Sql, sql, type Warehouse } from "../../../shared/ports/warehouse.js";
import { counted } from "../../../shared/text/index.js";
import type { EmbeddingsCounts } from "../outcome.js";
import { type Filters, from, type Tables } from "./queries.js";

const REASONS: Record<string, string> = {
  "no-group": "no group",
  "no-item": "no item",
  repeated: "the same group and item as another row",
  "rare-item": "the item is in fewer groups than --min-item-frequency",
  "small-group": "the only item left in its group",
  "large-group": "the group is larger than --max-group-size",
  trimmed: "trimmed from a group larger than --max-group-size",
};

export function describeReason(reason: string): string {
  return REASONS[reason] ?? reason;
}

const figure = z.number();
const tallyRow = z.object({
  given: figure,
  no_group: figure,
  no_item: figure,
  distinct_pairs: figure,
  rare: figure,
  alone: figure,
  oversized: figure,
  used: figure,
  items: figure,
  kept_groups: figure,
  source_items: figure,
  source_groups: figure,
  top_frequency: figure,
  meetings: figure,
});
export type Tally = z.infer<typeof tallyRow>;

export async function tally(warehouse: Warehouse, run: Tables, filters: Filters): Promise<Tally> {
  const { minItemFrequency, maxGroupSize, oversizedGroups } = filters;
  const of = (value: Sql, name: string, where: Sql = sql`TRUE`): Sql =>
    sql`(SELECT CAST(COALESCE(${value}, 0) AS INT64) FROM ${from(run, name)} WHERE ${where})`;
  const count = sql`COUNT(*)`;
  const lost = oversizedGroups === "drop" ? sql`SUM(size)` : sql`SUM(size - ${maxGroupSize})`;
  const query = sql`SELECT
    ${of(count, "given")} AS given,
    ${of(count, "given", sql`grp IS NULL`)} AS no_group,
    ${of(count, "given", sql`item IS NULL AND grp IS NOT NULL`)} AS no_item,
    ${of(count, "pairs")} AS distinct_pairs,
    ${of(sql`SUM(frequency)`, "items", sql`frequency < ${minItemFrequency}`)} AS rare,
    ${of(count, "sizes", sql`size < 2`)} AS alone,
    ${of(lost, "sizes", sql`size > ${maxGroupSize}`)} AS oversized,
    ${of(count, "used")} AS used,
    ${of(count, "catalog")} AS items,
    ${of(count, "kept_groups")} AS kept_groups,
    ${of(count, "items")} AS source_items,
    ${of(count, "group_ids")} AS source_groups,
    ${of(sql`MAX(frequency)`, "items")} AS top_frequency,
    ${of(sql`SUM(LEAST(size, ${maxGroupSize}) * LEAST(size, ${maxGroupSize}))`, "kept_groups")} AS meetings`;
  return tallyRow.parse((await collect(warehouse.query(query, tallyRow)))[0]);
}

export function countsOf(figures: Tally, { oversizedGroups }: Filters): EmbeddingsCounts {
  const leftOut = {
    "no-group": figures.no_group,
    "no-item": figures.no_item,
    repeated: figures.given - figures.no_group - figures.no_item - figures.distinct_pairs,
    "rare-item": figures.rare,
    "small-group": figures.alone,
    [oversizedGroups === "drop" ? "large-group" : "trimmed"]: figures.oversized,
  };
  return {
    rows: figures.given,
    used: figures.used,
    leftOut: Object.fromEntries(Object.entries(leftOut).filter(([, rows]) => rows > 0)),
    items: figures.items,
    groups: figures.kept_groups,
    sourceItems: figures.source_items,
    sourceGroups: figures.source_groups,
  };
}

const droppedRow = z.object({ id: z.string(), reason: z.string(), size: z.int() });

/** A line for each item or group that lost rows. Repeats are only counted. */
export async function* droppedLines(warehouse: Warehouse, run: Tables, filters: Filters): AsyncGenerator<string[]> {
  const { minItemFrequency, maxGroupSize, oversizedGroups } = filters;
  const sized = sql`${from(run, "sizes")} JOIN ${from(run, "group_ids")} USING (g)`;
  const query = sql`SELECT id, reason, size FROM (
    SELECT COALESCE(item, '') AS id, 'no-group' AS reason, COUNT(*) AS size
      FROM ${from(run, "given")} WHERE grp IS NULL GROUP BY 1
    UNION ALL SELECT grp, 'no-item', COUNT(*) FROM ${from(run, "given")} WHERE item IS NULL AND grp IS NOT NULL GROUP BY 1
    UNION ALL SELECT item, 'rare-item', frequency FROM ${from(run, "items")} WHERE frequency < ${minItemFrequency}
    UNION ALL SELECT item, 'no-group-left', frequency FROM ${from(run, "items")}
      WHERE frequency >= ${minItemFrequency} AND i NOT IN (SELECT i FROM ${from(run, "catalog")})
    UNION ALL SELECT grp, 'small-group', size FROM ${sized} WHERE size < 2
    UNION ALL SELECT grp, ${oversizedGroups === "drop" ? "large-group" : "trimmed"}, size
      FROM ${sized} WHERE size > ${maxGroupSize}
  ) AS dropped ORDER BY reason, id`;
  for await (const { id, reason, size } of warehouse.query(query, droppedRow)) {
    yield [id, reason, detailOf(reason, size, maxGroupSize)];
  }
}

function detailOf(reason: string, size: number, maxGroupSize: number): string {
  const rows = counted(reason === "trimmed" ? size - maxGroupSize : size, "row");
  if (reason === "no-group-left") return `its ${rows} went with their groups`;
  return `${rows} of this ${reason === "no-group" || reason === "rare-item" ? "item" : "group"}`;
}
