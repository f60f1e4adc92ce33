/** A sparse matrix, row after row. Row r's entries lie from `starts[r]` up to `starts[r + 1]`. */
export interface SparseRows {
  rows: number;
  columns: number;
  starts: Uint32Array;
  /** Each entry's column, ascending within a row. */
  indexes: Uint32Array;
  /** Without them, every entry is 1. */
  values?: Float32Array;
}

/** A sparse matrix as parallel lists, in any order, with no (row, column) twice. */
export interface Entries {
  rows: number;
  columns: number;
  row: Uint32Array;
  column: Uint32Array;
  values?: Float32Array;
}

/** The same entries give the same matrix, whatever their order. */
export function sparseRows({ rows, columns, row, column, values }: Entries): SparseRows {
  const starts = startsOf(column, columns);
  const next = starts.slice();
  const indexes = new Uint32Array(row.length);
  const sorted = values && new Float32Array(row.length);
  for (let entry = 0; entry < row.length; entry++) {
    const at = (next[column[entry] as number] as number)++;
    indexes[at] = row[entry] as number;
    if (sorted) sorted[at] = values[entry] as number;
  }
  return transpose({ rows: columns, columns: rows, starts, indexes, values: sorted });
}

export function transpose(matrix: SparseRows): SparseRows {
  const starts = startsOf(matrix.indexes, matrix.columns);
  const next = starts.slice();
  const indexes = new Uint32Array(matrix.indexes.length);
  const from = matrix.values;
  const values = from && new Float32Array(indexes.length);
  for (let row = 0, entry = 0; row < matrix.rows; row++) {
    for (const end = matrix.starts[row + 1] as number; entry < end; entry++) {
      const at = (next[matrix.indexes[entry] as number] as number)++;
      indexes[at] = row;
      if (values) values[at] = from[entry] as number;
    }
  }
  return { rows: matrix.columns, columns: matrix.rows, starts, indexes, ...(values && { values }) };
}

/** The columns of one row's entries. */
export function rowOf({ starts, indexes }: SparseRows, row: number): Uint32Array {
  return indexes.subarray(starts[row], starts[row + 1]);
}

/** How many entries each column has. */
export function columnCounts({ indexes, columns }: SparseRows): Uint32Array {
  return countsOf(indexes, columns);
}

/** Each column's place in order of count, from 0 for the highest. Equal counts keep their order. */
export function ranksOf(counts: Uint32Array): Uint32Array {
  const order = Array.from(counts.keys()).sort((a, b) => (counts[b] as number) - (counts[a] as number));
  const ranks = new Uint32Array(order.length);
  for (const [rank, column] of order.entries()) ranks[column] = rank;
  return ranks;
}

function countsOf(indexes: Uint32Array, size: number): Uint32Array {
  const counts = new Uint32Array(size);
  for (let entry = 0; entry < indexes.length; entry++) {
    const index = indexes[entry] as number;
    if (index >= size) throw new RangeError(`Index ${index} lies outside a side of ${size}`);
    (counts[index] as number)++;
  }
  return counts;
}

function startsOf(indexes: Uint32Array, size: number): Uint32Array {
  const starts = new Uint32Array(size + 1);
  countsOf(indexes, size).forEach((count, index) => {
    starts[index + 1] = (starts[index] as number) + count;
  });
  return starts;
}
