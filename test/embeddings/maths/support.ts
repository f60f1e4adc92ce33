import {
  openTraining,
  type SparseRows,
  sparseRows,
  type TrainingOptions,
  type Vectors,
} from "../../../functions/embeddings/maths/index.js";
import { seededRandom } from "../../../functions/embeddings/maths/random.js";

export type Table = number[][];

export const range = (length: number) => Array.from({ length }, (_, index) => index);
export const dot = (a: number[], b: number[]) => a.reduce((total, value, at) => total + value * (b[at] as number), 0);

export function groupsMatrix(groups: number[][], columns: number): SparseRows {
  return sparseRows({
    rows: groups.length,
    columns,
    row: Uint32Array.from(groups.flatMap((items, group) => items.map(() => group))),
    column: Uint32Array.from(groups.flat()),
  });
}

/** Zeros are left out. */
export function scoresMatrix(table: Table): SparseRows {
  const groups = table.map((row) => range(row.length).filter((column) => row[column] !== 0));
  return { ...groupsMatrix(groups, table.length), values: Float32Array.from(table.flat().filter(Boolean)) };
}

/** Groups that mostly keep to one cluster. An item's cluster is its index modulo their number. */
export function clusteredGroups(groups: number, items: number, clusters: number, size: number): number[][] {
  const random = seededRandom(1, "groups");
  return range(groups).map((group) => {
    const own = () => (group % clusters) + clusters * Math.floor(random() * Math.floor(items / clusters));
    return [...new Set(range(size).map(() => (random() < 0.9 ? own() : Math.floor(random() * items))))];
  });
}

export async function train(matrix: SparseRows, options: Omit<TrainingOptions, "seed"> & { seed?: number }) {
  const training = await openTraining(matrix, { seed: 0, ...options });
  while (!training.done) await training.step();
  await training.close();
  return { vectors: training.vectors(), saved: training.save(), steps: training.progress.steps };
}

export function rowsOf({ count, dimensions, values }: Vectors): Table {
  return range(count).map((item) => [...values.subarray(item * dimensions, (item + 1) * dimensions)]);
}

export function vectorsOf(rows: Table): Vectors {
  return { count: rows.length, dimensions: rows[0]?.length ?? 1, values: Float32Array.from(rows.flat()) };
}

/** Every pair's dot product, which no rotation of the vectors changes. */
export const products = (rows: Table) => rows.map((a) => rows.map((b) => dot(a, b)));

export function largestGap(a: Table, b: Table): number {
  const others = b.flat();
  return a.flat().reduce((most, value, at) => Math.max(most, Math.abs(value - (others[at] as number))), 0);
}
