import { z } from "zod";
import { collect } from "../../../shared/collections/index.js";
import { InputError } from "../../../shared/errors/index.js";
import { sql, table, type Warehouse } from "../../../shared/ports/warehouse.js";
import { type Note, quote } from "../../../shared/tables/index.js";
import { formatNumber } from "../../../shared/text/index.js";
import { MAX_ID_CHARS } from "../limits.js";
import { PAIR_COLUMNS, type Pair, type Source } from "./source.js";

interface Watcher {
  note: Note;
  onProgress(rows: number): void;
}

/** Puts the source's rows in a table, and says who read them. */
export async function loadRows(
  warehouse: Warehouse,
  name: string,
  source: Source,
  { note, onProgress }: Watcher,
): Promise<"warehouse" | "reader"> {
  const { native } = source;
  if (native && (await warehouse.loadNatively?.(name, native.source, native.columns))) {
    // What there is to say about the choice of columns comes before the first batch.
    for await (const _first of source.batches(note)) break;
    return "warehouse";
  }
  async function* rows(): AsyncGenerator<Pair> {
    let done = 0;
    for await (const batch of source.batches(note)) {
      for (const pair of batch) yield pair;
      done += batch.length;
      onProgress(done);
    }
  }
  await warehouse.load(name, PAIR_COLUMNS, rows());
  return "reader";
}

/** Asked of the loaded table, so that it holds whoever read the rows. */
export async function refuseLongIds(warehouse: Warehouse, name: string, reading: string): Promise<void> {
  const query = sql`SELECT MIN(SUBSTR(CASE WHEN LENGTH(item) > ${MAX_ID_CHARS} THEN item ELSE grp END, 1, 100)) AS id
    FROM ${table(name)} WHERE LENGTH(item) > ${MAX_ID_CHARS} OR LENGTH(grp) > ${MAX_ID_CHARS}`;
  const [found] = await collect(warehouse.query(query, z.object({ id: z.string().nullable() })));
  if (!found?.id) return;
  throw new InputError(
    "id-too-long",
    `The id ${quote(found.id)} is over ${formatNumber(MAX_ID_CHARS)} characters long`,
    {
      fix: `The source was read with ${reading}. Check --group-column and --item-column, and that no quote is left open.`,
    },
  );
}
