/** Text with one basket a line, and no header. */
import { groupBy, sum } from "../../../shared/collections/index.js";
import {
  delimitedGrids,
  type Grid,
  isRounded,
  type RawRow,
  roundedId,
  type Text,
  tidyCell,
} from "../../../shared/tables/index.js";
import type { Source } from "./source.js";

/** The form of the public itemset-mining collections: numbers with spaces between them. */
const SPACED_NUMBERS = /^\d+( +\d+)*$/;
const COMMENT = /^(#\s|#$|```)/;

export interface Baskets extends Pick<Source, "reading" | "batches"> {
  /** Whether the first lines could hardly be a table's rows. */
  isPlain: boolean;
}

export function basketsOf(text: Text): Baskets {
  const grid = bestGrid(delimitedGrids(text));
  const firstLines = grid.sample.map(itemsOf).filter((items) => items.length > 0);
  const isSpaced = firstLines.every((items) => items.length === 1 && SPACED_NUMBERS.test(items[0] ?? ""));
  const split = (items: string[]): string[] => (isSpaced ? items.flatMap((item) => item.split(/ +/)) : items);
  return {
    reading: "one basket a line",
    isPlain: looksLikeBaskets(firstLines.map(split)) && !hasGaps(grid.sample),
    async *batches(note) {
      // Baskets are numbered, and not named for their lines, so that blank lines change nothing.
      let count = 0;
      for await (const rows of grid.rows([], note)) {
        yield rows.flatMap((row) => {
          const items = split(itemsOf(row));
          const rounded = items.find(isRounded);
          if (rounded) throw roundedId(`${text.name}, line ${row.line}`, rounded, "every column");
          const grp = items.length > 0 ? `basket ${++count}` : null;
          return items.map((item) => ({ grp, item }));
        });
      }
    },
  };
}

/** The delimiter that splits the most lines. */
function bestGrid(grids: Grid[]): Grid {
  const splitLines = ({ sample }: Grid): number => sample.filter(({ cells }) => cells.length > 1).length;
  return grids.reduce((best, grid) => (splitLines(grid) > splitLines(best) ? grid : best));
}

function itemsOf({ cells, padded }: RawRow): string[] {
  if (COMMENT.test(cells[0] ?? "")) return [];
  return cells.flatMap((cell, at) => {
    const tidy = tidyCell(cell, true);
    if (tidy === "") return [];
    return padded?.includes(at) ? cell : tidy;
  });
}

/** Baskets differ in length. So do the rows of a table with an optional column, but its header's words occur once. */
function looksLikeBaskets(lines: string[][]): boolean {
  const ofOneLength = [...groupBy(lines, (items) => items.length).values()].map((same) => same.length);
  if (Math.max(...ofOneLength) >= lines.length * 0.9) return false;
  const longest = lines.reduce((best, items) => (items.length > best.length ? items : best));
  const mayBeHeader = lines.indexOf(longest) < 5;
  const words = new Set(longest);
  return !mayBeHeader || lines.some((items) => items !== longest && items.some((item) => words.has(item)));
}

/** A spreadsheet pads short baskets at their ends only. */
function hasGaps(rows: RawRow[]): boolean {
  const isGapped = ({ cells }: RawRow): boolean => cells.some((cell, at) => cell === "" && Boolean(cells[at + 1]));
  return sum(rows.map((row) => Number(isGapped(row)))) > rows.length * 0.05;
}
