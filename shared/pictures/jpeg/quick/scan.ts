import type { HuffmanTable } from "../bits.js";
import { ENDS_BLOCK, STRIDE_BITS } from "./tables.js";

export interface Plane {
  across: number;
  down: number;
  dc: HuffmanTable;
  ac: HuffmanTable;
  strides: Uint16Array;
  /** Filled with each block's first coefficient, which is its mean, in rows of `columns * across`. */
  means: Int16Array;
}

export interface Units {
  columns: number;
  rows: number;
  restartInterval: number;
}

/** A block cannot be longer than this, so a read that starts inside the data stays inside the buffer. */
const SLACK = 512;
let unstuffed = Buffer.alloc(0);

/** Reads every block of an interleaved scan. False unless the data holds just the blocks that the frame needs. */
export function readMeans(data: Buffer, planes: readonly Plane[], { columns, rows, restartInterval }: Units): boolean {
  const ends = unstuff(data);
  const units = columns * rows;
  const span = restartInterval || units;
  if (ends?.length !== Math.ceil(units / span)) return false;
  const view = new DataView(unstuffed.buffer, unstuffed.byteOffset, unstuffed.length);

  // The blocks of one unit, in the order that they are coded.
  const blocks = planes.flatMap(({ across, down, dc, ac, strides, means }, plane) =>
    Array.from({ length: across * down }, (_unused, block) => {
      const offset = Math.floor(block / across) * columns * across + (block % across);
      return { plane, offset, across, rowPitch: down * columns * across, dc, ac, strides, means };
    }),
  );
  const sums = new Int32Array(planes.length);
  let column = 0;
  let row = 0;

  for (let interval = 0; interval < ends.length; interval++) {
    const end = ends[interval] ?? 0;
    let at = (ends[interval - 1] ?? 0) * 8;
    sums.fill(0);
    for (let left = span; left > 0 && row < rows; left--) {
      for (const block of blocks) {
        const entry = block.dc[(view.getInt32(at >>> 3) << (at & 7)) >>> 16] ?? 0;
        const size = entry & 15;
        at += entry >> 8;
        const value = ((view.getInt32(at >>> 3) << (at & 7)) >>> 16) >> (16 - size);
        // A value whose first bit is 0 is negative. The mask saves a branch that could never be predicted.
        const mean = (sums[block.plane] ?? 0) + value - ((((value << 1) >> size) - 1) & ((1 << size) - 1));
        sums[block.plane] = mean;
        block.means[row * block.rowPitch + column * block.across + block.offset] = mean;
        at = passDetail(view, at + size, block.ac, block.strides);
        if (entry === 0 || at < 0 || at > end * 8) return false;
      }
      if (++column < columns) continue;
      column = 0;
      row++;
    }
    // Some cameras pad the end. Zeros read as valid blocks, so padding must not begin before the blocks end.
    const used = (at + 7) >>> 3;
    if (used !== end && (interval < ends.length - 1 || used < 4 || view.getInt32(used - 4) === 0)) return false;
  }
  return true;
}

/** Steps over a block's 63 other coefficients, several to a look-up. Returns the next bit's position, or -1. */
function passDetail(view: DataView, from: number, ac: HuffmanTable, strides: Uint16Array): number {
  let at = from;
  let index = 1;
  while (index < 64) {
    const window = view.getInt32(at >>> 3) << (at & 7);
    const stride = strides[window >>> (32 - STRIDE_BITS)] ?? 0;
    const next = index + ((stride >> 5) & 1023);
    // A full block has no end code, so near its end a stride could run on into the next one.
    if (stride !== 0 && next < 64) {
      at += stride & 31;
      if (stride & ENDS_BLOCK) return at;
      index = next;
    } else {
      const entry = ac[window >>> 16] ?? 0;
      if (entry === 0) return -1;
      at += (entry >> 8) + (entry & 15);
      if ((entry & 15) === 0 && (entry & 0xff) !== 0xf0) return at;
      index += ((entry >> 4) & 15) + 1;
    }
  }
  return index === 64 ? at : -1;
}

/** Copies the data without its byte stuffing and restart markers, and returns where each interval ends. */
function unstuff(data: Buffer): number[] | undefined {
  if (unstuffed.length < data.length + SLACK) unstuffed = Buffer.alloc(data.length + SLACK);
  unstuffed.set(data);
  const ends: number[] = [];
  let length = 0;
  let from = 0;
  for (let at = data.indexOf(0xff); at !== -1; at = data.indexOf(0xff, from)) {
    const isStuffing = data[at + 1] === 0;
    if (!isStuffing && data[at + 1] !== 0xd0 + (ends.length % 8)) return undefined;
    const upTo = isStuffing ? at + 1 : at;
    unstuffed.copyWithin(length, from, upTo);
    length += upTo - from;
    if (!isStuffing) ends.push(length);
    from = at + 2;
  }
  unstuffed.copyWithin(length, from, data.length);
  return [...ends, length + data.length - from];
}
