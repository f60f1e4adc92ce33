import { groupBy } from "../collections/index.js";
import { InputError } from "../errors/index.js";
import { quote, quoteAll } from "./messages.js";
import type { WantedColumn, WantedColumns } from "./types.js";

export interface ColumnChoice<Key extends string> {
  positions: Partial<Record<Key, number>>;
  /** Says which column was used wherever there was more than one candidate. */
  notes: string[];
}

/** The form in which names are compared: "File Name", "file_name" and "fileName" are one. */
export function nameKey(name: string): string {
  const folded = name.normalize("NFKC").toLowerCase();
  return folded.replace(/[^\p{L}\p{M}\p{N}]/gu, "") || folded.trim();
}

export function wantedEntries<Key extends string>(wanted: WantedColumns<Key>): [Key, WantedColumn][] {
  return Object.entries(wanted) as [Key, WantedColumn][];
}

export function isNeeded(column: WantedColumn): boolean {
  return column.required === true || column.override !== undefined;
}

/** Says of a name whether it could be one of the wanted columns. */
export function candidateTest<Key extends string>(wanted: WantedColumns<Key>): (name: string) => boolean {
  const keys = new Set(wantedEntries(wanted).flatMap(([, column]) => acceptedNames(column).map(nameKey)));
  keys.delete("");
  return (name) => keys.has(nameKey(name));
}

export function acceptedNames(column: WantedColumn): readonly string[] {
  return column.override === undefined ? column.names : [column.override.trim()];
}

/** Finds the wanted columns in a header, or throws. `sample` holds the first rows, where they are known. */
export function chooseColumns<Key extends string>(
  tableName: string,
  header: string[],
  wanted: WantedColumns<Key>,
  sample: string[][] = [],
): ColumnChoice<Key> {
  const choice: ColumnChoice<Key> = { positions: {}, notes: [] };
  const entries = wantedEntries(wanted);
  const candidates = candidatesIn(header);
  // A column that the user named for one purpose is not guessed for another.
  const taken = new Set(entries.flatMap(([, column]) => (column.override ? (candidates(column)[0] ?? []) : [])));

  for (const [key, column] of entries) {
    const found = candidates(column).filter((position) => column.override || !taken.has(position));
    const likely = found.find((position) => !column.unlikely?.(sample.map((row) => row[position]?.trim() ?? "")));
    const position = likely ?? found[0];
    if (position === undefined) {
      if (isNeeded(column)) throw missingColumn(tableName, header, key, column);
      continue;
    }
    const name = header[position] ?? "";
    const others = found.filter((other) => other !== position);
    const twin = others.find((other) => header[other] === name && sample.some((row) => row[other] !== row[position]));
    if (twin !== undefined) throw repeatedColumn(tableName, name, position, twin);
    if (others.length > 0 && !column.override) {
      const hint = column.flag ? ` Choose another with ${column.flag}.` : "";
      const passedOver = quoteAll(others.map((other) => header[other] ?? ""));
      choice.notes.push(`Used ${quote(name)} as the ${key} column, rather than ${passedOver}.${hint}`);
    }
    choice.positions[key] = position;
    taken.add(position);
  }
  return choice;
}

/** Gives the positions that could be a column, best first. Each of thousands of columns may be wanted. */
function candidatesIn(header: string[]): (column: WantedColumn) => number[] {
  const byKey = groupBy([...header.keys()], (position) => nameKey(header[position] ?? ""));
  byKey.delete("");
  return (column) => {
    const found = acceptedNames(column).flatMap((name) => {
      const alike = byKey.get(nameKey(name)) ?? [];
      return [...alike.filter((position) => header[position] === name), ...alike];
    });
    return [...new Set(found)];
  };
}

function missingColumn(tableName: string, header: string[], key: string, column: WantedColumn): InputError {
  const what = column.override === undefined ? `${column.names[0] ?? key} column` : `column ${quote(column.override)}`;
  const rename = `name the column ${quote(column.names[0] ?? key)} in the header row`;
  const present = quoteAll(header.filter((name) => name !== "")) || "unnamed";
  return new InputError("missing-column", `${tableName} has no ${what}. Its columns are ${present}`, {
    fix: column.flag ? `Give one of them with ${column.flag}, or ${rename}.` : `Add it, or ${rename}.`,
  });
}

function repeatedColumn(tableName: string, name: string, first: number, second: number): InputError {
  const message = `${tableName} has two different columns named ${quote(name)}: columns ${first + 1} and ${second + 1}`;
  return new InputError("repeated-column", message, { fix: "Rename or delete one of them." });
}
