/**
 * The catalog's way through the warehouse: entries → mentions (one a row or annotation) → judged (each with the reason
 * that it is left out, if any) → candidates (ranked within their class).
 */
import { z } from "zod";
import { type Dialect, integers, type Sql, sql, table } from "../../../shared/ports/warehouse.js";
import type { Run } from "../../../shared/runs/run.js";
import { SPLITS, split } from "../../../shared/splits/index.js";

type Tables = Pick<Run, "table">;
type TableName = "entries" | "mentions" | "spellings" | "judged" | "candidates";
const from = (run: Tables, name: TableName): Sql => table(run.table(name));

export const SPELLING_COLUMNS = { spelling: "text", class: "integer", reason: "text" } as const;

export function mentions(run: Tables): Sql {
  const entries = from(run, "entries");
  return sql`
    WITH images AS (SELECT * FROM ${entries} WHERE kind = 'image'),
      annotations AS (SELECT link, label, sequence, location FROM ${entries} WHERE kind = 'annotation'),
      categories AS (SELECT DISTINCT link, label FROM ${entries} WHERE kind = 'category'),
      shared_ids AS (SELECT link FROM (SELECT DISTINCT link, id FROM images) AS pairs GROUP BY link HAVING COUNT(*) > 1)
    SELECT id, file, label AS spelling, given, sequence, location, reason, detail FROM ${entries} WHERE kind = 'row'
    UNION ALL
    SELECT COALESCE(i.id, 'image ' || a.link), i.file, CASE WHEN a.link IS NULL THEN i.label ELSE c.label END, i.given,
      COALESCE(i.sequence, a.sequence), COALESCE(i.location, a.location),
      CASE WHEN i.link IS NULL THEN 'unknown-image' WHEN i.reason IS NOT NULL THEN i.reason
        WHEN s.link IS NOT NULL THEN 'shared-id' WHEN a.link IS NOT NULL AND c.link IS NULL THEN 'unknown-category' END,
      CASE WHEN i.link IS NULL THEN 'An annotation names an image that is not listed' WHEN i.reason IS NOT NULL THEN i.detail
        WHEN s.link IS NOT NULL THEN 'Another file has the same id, ' || i.link
        WHEN a.link IS NOT NULL AND c.link IS NULL THEN 'There is no category ' || a.label END
    FROM images AS i
    FULL JOIN annotations AS a ON a.link = i.link
    LEFT JOIN categories AS c ON c.link = a.label
    LEFT JOIN shared_ids AS s ON s.link = i.link`;
}

export const spellingRow = z.object({ spelling: z.string(), mentions: z.int() });

export function spellings(run: Tables, limit: number): Sql {
  return sql`
    SELECT spelling, COUNT(*) AS mentions FROM ${from(run, "mentions")}
    WHERE spelling IS NOT NULL GROUP BY spelling LIMIT ${limit}`;
}

/**
 * Of the rows that name one image, the first stands for it, unless they disagree on its label. An excluded label counts
 * as disagreeing, so that excluding "human" also leaves out the walker's dog. A junk label says nothing either way.
 */
export function judged(run: Tables): Sql {
  return sql`
    WITH labelled AS (
      SELECT m.id, m.file, s.class, m.given, m.sequence, m.location, m.detail,
        COALESCE(s.reason, m.reason, CASE WHEN s.class IS NULL THEN 'no-label' END) AS reason
      FROM ${from(run, "mentions")} AS m LEFT JOIN ${from(run, "spellings")} AS s ON s.spelling = m.spelling),
    repeated AS (
      SELECT id, MIN(class) AS low, MAX(class) AS high, MIN(given) AS first_given, MAX(given) AS last_given
      FROM labelled WHERE reason IS NULL OR reason = 'excluded-label' GROUP BY id HAVING COUNT(*) > 1)
    SELECT l.id, l.file, l.class, l.given, l.sequence, l.location, l.detail, l.reason, NULL AS rival, 0 AS regiven
    FROM labelled AS l LEFT JOIN repeated AS r ON r.id = l.id WHERE r.id IS NULL OR l.reason IS NOT NULL
    UNION ALL
    SELECT l.id, l.file, l.class, r.first_given, l.sequence, l.location, l.detail,
      CASE WHEN r.low <> r.high THEN 'conflicting-labels'
        WHEN ROW_NUMBER() OVER (
          PARTITION BY l.id ORDER BY l.sequence NULLS LAST, l.location NULLS LAST, l.file NULLS FIRST) > 1
        THEN 'repeated-row' END,
      CASE WHEN l.class = r.low THEN r.high ELSE r.low END,
      CASE WHEN r.first_given <> r.last_given THEN 1 ELSE 0 END
    FROM labelled AS l JOIN repeated AS r ON r.id = l.id WHERE l.reason IS NULL`;
}

export const tallyRow = z.object({
  class: z.int().nullable(),
  reason: z.string().nullable(),
  given: z.int().nullable(),
  total: z.int(),
  sequences: z.int(),
  locations: z.int(),
  regiven: z.int(),
});

export function tallies(run: Tables): Sql {
  return sql`
    SELECT class, reason, given, COUNT(*) AS total, COUNT(sequence) AS sequences, COUNT(location) AS locations,
      COUNT(NULLIF(regiven, 0)) AS regiven
    FROM ${from(run, "judged")} GROUP BY class, reason, given`;
}

/**
 * Ranks each class by the hash of the seed and the id, so that the sample does not depend on the order of the rows.
 * Given splits are dealt eight, one and one, so that any number of leading ranks has all three in proportion.
 */
export function candidates(run: Tables, dialect: Dialect, seed: number, hasSplits: boolean): Sql {
  const hash = dialect.sha256Hex(sql`${`${seed}:`} || id`);
  const within = (partition: Sql): Sql => sql`ROW_NUMBER() OVER (PARTITION BY ${partition} ORDER BY ${hash})`;
  const usable = sql`FROM ${from(run, "judged")} WHERE reason IS NULL`;
  if (!hasSplits)
    return sql`SELECT id, file, class, given, sequence, location, ${within(sql`class`)} AS draw ${usable}`;
  return sql`
    SELECT id, file, class, given, sequence, location,
      ROW_NUMBER() OVER (PARTITION BY class ORDER BY turn, given NULLS LAST) AS draw
    FROM (SELECT *, (${within(sql`class, given`)} - 1) * CASE WHEN given > 0 THEN 8 ELSE 1 END AS turn ${usable}) AS dealt`;
}

/** An image that may be taken. `draw` is its rank in its class, from 1. */
export const candidate = z.object({
  id: z.string(),
  file: z.string(),
  class: z.int(),
  draw: z.int(),
  given: split.nullable(),
  sequence: z.string().nullable(),
  location: z.string().nullable(),
});
export type Candidate = z.infer<typeof candidate>;

export const candidateRow = candidate.extend({
  given: z
    .int()
    .nullable()
    .transform((index) => (index === null ? null : (SPLITS[index] ?? null))),
});

/** In order of rank and then class, so that every stretch of the list mixes the classes. */
export function leadingCandidates(run: Tables, classes: readonly number[], lastDraw: number): Sql {
  return sql`
    SELECT id, COALESCE(file, id) AS file, class, draw, given, sequence, location FROM ${from(run, "candidates")}
    WHERE class IN ${integers(classes)} AND draw <= ${lastDraw} ORDER BY draw, class`;
}

export const rejectedRow = z.object({
  id: z.string(),
  class: z.int().nullable(),
  rival: z.int().nullable(),
  reason: z.string(),
  detail: z.string().nullable(),
});

/** Every row that the catalog itself rules out or, given a reason, the first row with that one. */
export function rejected(run: Tables, firstWith?: string): Sql {
  return sql`
    SELECT id, class, rival, reason, detail FROM ${from(run, "judged")}
    WHERE ${firstWith ? sql`reason = ${firstWith}` : sql`reason IS NOT NULL`}
    ORDER BY reason, id, class NULLS FIRST, detail NULLS FIRST ${firstWith ? sql`LIMIT 1` : sql``}`;
}
