import { isRestart } from "./segments.js";

/** Stops an audit at the first fault. */
export class ScanFault extends Error {
  constructor(readonly verdict: "short" | "damaged") {
    super(`The scan is ${verdict}`);
  }
}

/** Indexed by the next 16 bits: the code's length times 256 plus its symbol, or 0 where no code matches. */
export type HuffmanTable = Uint16Array;

/** The tables of one segment, by their class and number. */
export function readHuffmanTables(body: Buffer): Map<number, HuffmanTable> {
  const tables = new Map<number, HuffmanTable>();
  for (let at = 0; at + 17 <= body.length; ) {
    const id = body.readUInt8(at);
    if (id & 0xec) throw new ScanFault("damaged");
    const table = tables.get(id)?.fill(0) ?? new Uint16Array(1 << 16);
    let symbolAt = at + 17;
    let code = 0;
    for (let length = 1; length <= 16; length++) {
      for (let left = body.readUInt8(at + length); left > 0; left--) {
        const next = code + (1 << (16 - length));
        table.fill((length << 8) | (body[symbolAt++] ?? 0), code, next);
        code = next;
      }
    }
    tables.set(id, table);
    at = symbolAt;
  }
  return tables;
}

/** Reads a scan's compressed data, one restart interval at a time. */
export class BitReader {
  /** The current interval, without its byte stuffing. */
  private readonly bytes: Buffer;
  private length = 0;
  private position = 0;
  private nextInterval = 0;
  private restarts = 0;

  constructor(private readonly data: Buffer) {
    this.bytes = Buffer.alloc(data.length + 3);
    this.loadInterval();
  }

  /** The current interval's bytes that have been read. */
  get used(): Buffer {
    return this.bytes.subarray(0, Math.ceil(this.position / 8));
  }

  get unusedBytes(): number {
    return this.length - Math.ceil(this.position / 8);
  }

  skip(count: number): void {
    this.position += count;
    if (this.position > this.length * 8) {
      throw new ScanFault(this.nextInterval < this.data.length ? "damaged" : "short");
    }
  }

  read(count: number): number {
    const value = this.peek() >> (16 - count);
    this.skip(count);
    return value;
  }

  symbol(table: HuffmanTable): number {
    const entry = table[this.peek()] ?? 0;
    this.skip(entry >> 8 || 16);
    if (entry === 0) throw new ScanFault("damaged");
    return entry & 0xff;
  }

  restart(): void {
    const marker = this.data[this.nextInterval];
    if (marker === undefined) throw new ScanFault("short");
    if (marker !== 0xd0 + (this.restarts++ % 8)) throw new ScanFault("damaged");
    this.nextInterval++;
    this.loadInterval();
  }

  private peek(): number {
    const at = Math.floor(this.position / 8);
    const window = ((this.bytes[at] ?? 0) << 16) | ((this.bytes[at + 1] ?? 0) << 8) | (this.bytes[at + 2] ?? 0);
    return (window >> (8 - (this.position & 7))) & 0xffff;
  }

  private loadInterval(): void {
    const { data, bytes } = this;
    let at = this.nextInterval;
    let length = 0;
    while (at < data.length) {
      const byte = data[at++] ?? 0;
      if (byte === 0xff) {
        while (data[at] === 0xff) at++;
        if (at === data.length || isRestart(data[at] ?? 0)) break;
        at++;
      }
      bytes[length++] = byte;
    }
    this.length = length;
    this.position = 0;
    this.nextInterval = at;
  }
}
