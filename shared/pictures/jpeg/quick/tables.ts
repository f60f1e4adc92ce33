import { type HuffmanTable, readHuffmanTables } from "../bits.js";

/** How many bits one look-up in a stride table sees. */
export const STRIDE_BITS = 12;
export const ENDS_BLOCK = 1 << 15;

export interface Tables {
  codes: Map<number, HuffmanTable>;
  /**
   * For each AC table, by the next bits: what passing over all the whole codes in them does. Bits 0 to 4 are the bits
   * used, values included, and bits 5 to 14 the coefficients passed. 0 means that not even one code fits.
   */
  strides: Map<number, Uint16Array>;
}

/** A camera writes the same tables into every frame. */
let last: { source: Buffer; tables: Tables | undefined } | undefined;

/** From the bodies of a file's Huffman segments. Undefined for tables that libjpeg would refuse. */
export function tablesOf(bodies: Buffer[]): Tables | undefined {
  const source = Buffer.concat(bodies);
  if (!last?.source.equals(source)) last = { source, tables: build(source) };
  return last.tables;
}

function build(source: Buffer): Tables | undefined {
  const codes = readHuffmanTables(source);
  const strides = new Map<number, Uint16Array>();
  for (const [id, table] of codes) {
    if (table[0xffff] !== 0) return undefined;
    if (id >= 16) strides.set(id, strideTable(table));
    else for (let at = 0; at < table.length; at++) if ((table[at] ?? 0) & 0xf0) return undefined;
  }
  return { codes, strides };
}

function strideTable(table: HuffmanTable): Uint16Array {
  const strides = new Uint16Array(1 << STRIDE_BITS);
  for (let bits = 0; bits < strides.length; bits++) {
    let used = 0;
    let passed = 0;
    let end = 0;
    while (!end && used < STRIDE_BITS) {
      const entry = table[(bits << (16 - STRIDE_BITS + used)) & 0xffff] ?? 0;
      if (entry === 0 || used + (entry >> 8) > STRIDE_BITS) break;
      used += (entry >> 8) + (entry & 15);
      if ((entry & 15) === 0 && (entry & 0xff) !== 0xf0) end = ENDS_BLOCK;
      else passed += ((entry >> 4) & 15) + 1;
    }
    strides[bits] = end | (passed << 5) | used;
  }
  return strides;
}
