import type { NativeSource, Row } from "../../../shared/ports/warehouse.js";
import { cellOf, isRecord, type Note, parseJson } from "../../../shared/tables/index.js";

/** GROUP is a reserved word. */
export const PAIR_COLUMNS = { grp: "text", item: "text" } as const;
export type Pair = Row<typeof PAIR_COLUMNS>;

/** Rows of a group and an item, wherever they are. */
export interface Source {
  /** Changes whenever the rows do. */
  version: string;
  /** How it is read, for people: `groups in "userId" and items in "movieId"`. */
  reading: string;
  /** The name of the items' column, which a table of titles is likely to share. */
  itemColumn?: string | undefined;
  /** Set when the warehouse may be able to read the rows by itself. */
  native?: { source: NativeSource; columns: Record<keyof Pair, string> } | undefined;
  /** An empty cell is null. */
  batches(note: Note): AsyncIterable<Pair[]>;
}

/** A cell that holds a list, as a playlist's tracks may be, gives a row for each of its items. */
export function pairsOf(group: string, item: string, mayBeList: boolean): Pair[] {
  const list = mayBeList && item.startsWith("[") ? listIn(item) : undefined;
  return (list?.length === 0 ? [""] : (list ?? [item])).map((one) => ({ grp: group || null, item: one || null }));
}

function listIn(cell: string): string[] | undefined {
  try {
    const list = parseJson(cell);
    return Array.isArray(list) && !list.some(isRecord) ? list.map(cellOf) : undefined;
  } catch {
    return undefined;
  }
}
