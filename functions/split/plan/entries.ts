/** Rows as they rest between the steps: a line of JSON each. */
import type { Dropped, Excluded, FileColumn, Row, SourceRow, Split } from "../encoders/encoder.js";

export interface Drop extends Excluded {
  /** Left out by a rule, and so no loss. */
  intended: boolean;
  /** What the row would have been, as far as that is known. */
  label?: string;
  split?: Split | "";
}

const MAX_DETAIL = 1000;

export function dropOf(id: string, { reason, message, intended }: Dropped): Drop {
  return { id, reason, detail: message.slice(0, MAX_DETAIL), intended };
}

/** Of the files that were found. */
export type Sizes = Partial<Record<FileColumn, number>>;

export interface Entry<R extends SourceRow = Row> {
  row: R;
  sizes: Sizes;
}

export function bytesOf({ path = 0, notes = 0, contours = 0 }: Sizes): number {
  return path + notes + contours;
}

type Fields = [string, string, string, string, string, string, Row["columns"], Sizes];

/** It starts with the id, so that sorting brings equal ids together. The split is kept beside it. */
export function entryLine({ row, sizes }: Entry<SourceRow>): string {
  const { id, path, notes, contours, label, group, columns } = row;
  return JSON.stringify([id, path, notes, contours, label, group, columns, sizes]);
}

export function parseEntry(line: string, split: Split): Entry {
  const [id, path, notes, contours, label, group, columns, sizes] = JSON.parse(line) as Fields;
  return { row: { id, split, path, notes, contours, label, group, columns }, sizes };
}

type DropFields = [string, string, string, boolean, string, Split | ""];

export function dropLine({ id, reason, detail, intended, label = "", split = "" }: Drop): string {
  return JSON.stringify([id, reason, detail, intended, label, split]);
}

export function parseDrop(line: string): Drop {
  const [id, reason, detail, intended, label, split] = JSON.parse(line) as DropFields;
  return { id, reason, detail, intended, label, split };
}
