/** From the warehouse's tables to the matrices that training takes. */
import { type Sql, sql, together, type Warehouse } from "../../../shared/ports/warehouse.js";
import { from, type Tables } from "../filtering/queries.js";
import { type SparseRows, sparseRows } from "../maths/index.js";
import { type Fit, prepareScores, scores } from "./scores.js";

export interface Shape {
  groups: number;
  items: number;
  used: number;
}

export async function groupsByItems(warehouse: Warehouse, run: Tables, shape: Shape): Promise<SparseRows> {
  const [row, column] = [new Uint32Array(shape.used), new Uint32Array(shape.used)];
  let filled = 0;
  const { items } = shape;
  // One number a row is fetched in half the time of two, and a double holds it exactly at any size that can be trained.
  const query = sql`SELECT g * ${items} + i AS cell FROM ${from(run, "members")}`;
  for await (const [cells = []] of warehouse.numbers(query, ["cell"])) {
    for (let at = 0; at < cells.length; at++, filled++) {
      const group = Math.floor((cells[at] as number) / items);
      row[filled] = group;
      column[filled] = (cells[at] as number) - group * items;
    }
  }
  if (filled !== shape.used) throw new Error(`The warehouse gave ${filled} of ${shape.used} rows`);
  return sparseRows({ rows: shape.groups, columns: shape.items, row, column });
}

export interface Trials {
  /** What is left of each tested group. */
  rest: SparseRows;
  heldOut: Int32Array;
  /** Each tested group's place among all the groups. */
  places: Uint32Array;
}

export async function readTrials(warehouse: Warehouse, run: Tables, count: number, items: number): Promise<Trials> {
  const [heldOut, places] = [new Int32Array(count), new Uint32Array(count)];
  const [row, column]: [number[], number[]] = [[], []];
  const query = sql`SELECT trial, g, i, held FROM ${from(run, "tested")}`;
  for await (const [trials = [], g = [], i = [], held = []] of warehouse.numbers(query, ["trial", "g", "i", "held"])) {
    trials.forEach((trial, at) => {
      if (held[at]) [heldOut[trial], places[trial]] = [i[at] ?? 0, g[at] ?? 0];
      else {
        row.push(trial);
        column.push(i[at] ?? 0);
      }
    });
  }
  const rest = sparseRows({
    rows: count,
    columns: items,
    row: Uint32Array.from(row),
    column: Uint32Array.from(column),
  });
  return { rest, heldOut, places };
}

/** A query counts about this many meetings of two items, which keeps DuckDB within its memory. */
const MEETINGS_A_SLICE = 20_000_000;

interface ScoreSize {
  items: number;
  /** The sum of the squares of the groups' sizes. */
  meetings: number;
  /** Told of the entries so far, and may refuse to go on. */
  onGrowth(entries: number): void;
}

export async function itemsByItems(warehouse: Warehouse, run: Tables, fit: Fit, size: ScoreSize): Promise<SparseRows> {
  return mirrored(await together(warehouse, [], (lent) => upperSlices(lent, run, fit, size)), size.items);
}

/** Scores are symmetric, so only those on and above the diagonal are counted and fetched, some rows at a time. */
async function upperSlices(warehouse: Warehouse, run: Tables, fit: Fit, size: ScoreSize): Promise<SparseRows[]> {
  await prepareScores(warehouse, run, fit);
  const { items, meetings, onGrowth } = size;
  const count = Math.ceil(meetings / 2 / MEETINGS_A_SLICE);
  // Early items have more partners above them, so their slices are narrower.
  const edge = (slice: number): number => Math.round(items * (1 - Math.sqrt(1 - slice / count)));
  const slices: SparseRows[] = [];
  let entries = 0;
  for (let slice = 0; slice < count; slice++) {
    const [first, end] = [edge(slice), edge(slice + 1)];
    const only = sql`a.i >= ${first} AND a.i < ${end} AND b.i >= ${first} AND a.i <= b.i`;
    const upper = await readScores(warehouse, scores(run, fit, only), items);
    slices.push(upper);
    entries += 2 * upper.indexes.length;
    onGrowth(entries);
  }
  return slices;
}

async function readScores(warehouse: Warehouse, query: Sql, items: number): Promise<SparseRows> {
  const batches: Array<[Uint32Array, Uint32Array, Float32Array]> = [];
  let length = 0;
  for await (const [one = [], other = [], score = []] of warehouse.numbers(query, ["item1", "item2", "score"])) {
    batches.push([new Uint32Array(one), new Uint32Array(other), new Float32Array(score)]);
    length += one.length;
  }
  const [row, column, values] = [new Uint32Array(length), new Uint32Array(length), new Float32Array(length)];
  for (const [one, other, score] of batches.splice(0)) {
    length -= one.length;
    row.set(one, length);
    column.set(other, length);
    values.set(score, length);
  }
  return sparseRows({ rows: items, columns: items, row, column, values });
}

/** The whole of a symmetric matrix, from slices of its upper half that come in the order of their rows. */
function mirrored(slices: SparseRows[], size: number): SparseRows {
  const eachEntry = (visit: (row: number, column: number, value: number) => void): void => {
    for (const { starts, indexes, values } of slices) {
      for (let row = 0, entry = 0; row < size; row++) {
        for (const end = starts[row + 1] as number; entry < end; entry++) {
          const [column, value] = [indexes[entry] as number, values?.[entry] as number];
          visit(row, column, value);
          if (column !== row) visit(column, row, value);
        }
      }
    }
  };
  const starts = new Uint32Array(size + 1);
  eachEntry((row) => (starts[row + 1] as number)++);
  for (let row = 0; row < size; row++) (starts[row + 1] as number) += starts[row] as number;
  const next = starts.slice();
  const [indexes, values] = [new Uint32Array(starts[size] as number), new Float32Array(starts[size] as number)];
  eachEntry((row, column, value) => {
    const at = (next[row] as number)++;
    indexes[at] = column;
    values[at] = value;
  });
  return { rows: size, columns: size, starts, indexes, values };
}
