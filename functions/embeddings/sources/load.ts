import type { Warehouse } from "../../../shared/ports/warehouse.js";
import type { Note } from "../../../shared/tables/index.js";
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
