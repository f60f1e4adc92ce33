/** As much of the protobuf wire format as Examples and tensors need. A reader copies nothing that it passes over. */
import { InputError } from "../errors/index.js";

export const VARINT = 0;
export const FIXED64 = 1;
export const DELIMITED = 2;
export const FIXED32 = 5;

export function tag(field: number, type: number): number {
  return field * 8 + type;
}

export function malformed(what: string): InputError {
  return new InputError("malformed-record", `The bytes are not ${what}`, {
    fix: "Look at the file with `trainyard inspect`.",
  });
}

/** Walks one message's fields. It never throws, as an exception for each record would be slow: see `failed`. */
export class WireReader {
  /** Shared with the readers of nested messages. */
  private readonly state: { failed: boolean };

  constructor(
    readonly bytes: Buffer,
    public at = 0,
    readonly end = bytes.length,
    outer?: WireReader,
  ) {
    this.state = outer?.state ?? { failed: false };
  }

  /** Whether anything read so far, at any depth, was malformed. What was read is then meaningless. */
  get failed(): boolean {
    return this.state.failed;
  }

  get more(): boolean {
    return this.at < this.end && !this.state.failed;
  }

  /** A tag or a length. */
  uint(): number {
    const first = this.bytes[this.at] ?? 0x80;
    if (first < 0x80 && this.at < this.end) {
      this.at++;
      return first;
    }
    let value = 0;
    for (let scale = 1; this.at < this.end && scale < 2 ** 70; scale *= 128) {
      const byte = this.bytes[this.at++] ?? 0;
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    return this.fail();
  }

  int64(): bigint {
    const start = this.at;
    const rounded = this.uint();
    if (rounded <= Number.MAX_SAFE_INTEGER) return BigInt(rounded);
    let value = 0n;
    for (let at = this.at - 1; at >= start; at--) value = (value << 7n) | BigInt((this.bytes[at] ?? 0) & 0x7f);
    return BigInt.asIntN(64, value);
  }

  float(): number {
    const start = this.advance(4);
    return this.failed ? 0 : this.bytes.readFloatLE(start);
  }

  nested(): WireReader {
    const start = this.advance(this.uint());
    return new WireReader(this.bytes, start, this.at, this);
  }

  delimited(): Buffer {
    const start = this.advance(this.uint());
    return this.bytes.subarray(start, this.at);
  }

  skip(fieldTag: number): void {
    const type = fieldTag < 8 ? undefined : fieldTag % 8;
    if (type === VARINT) this.uint();
    else if (type === DELIMITED) this.advance(this.uint());
    else if (type === FIXED64) this.advance(8);
    else if (type === FIXED32) this.advance(4);
    else this.fail();
  }

  /** The next message in this field, passing over other fields. */
  next(field: number): WireReader | undefined {
    while (this.more) {
      const fieldTag = this.uint();
      if (fieldTag === tag(field, DELIMITED)) return this.nested();
      this.skip(fieldTag);
    }
    return undefined;
  }

  *each(field: number): Generator<WireReader> {
    for (let message = this.next(field); message; message = this.next(field)) yield message;
  }

  private advance(count: number): number {
    const start = this.at;
    if (count > this.end - start) this.fail();
    else this.at += count;
    return start;
  }

  private fail(): number {
    this.state.failed = true;
    return 0;
  }
}

/** Negative values take ten bytes. */
export function varints(values: Iterable<number | bigint>): Uint8Array {
  const bytes: number[] = [];
  for (const value of values) {
    if (typeof value === "number" && value >>> 0 === value) {
      let rest = value;
      for (; rest > 0x7f; rest >>>= 7) bytes.push((rest & 0x7f) | 0x80);
      bytes.push(rest);
      continue;
    }
    let rest = BigInt.asUintN(64, toInt64(value));
    for (; rest > 0x7fn; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
    bytes.push(Number(rest));
  }
  return Buffer.from(bytes);
}

export function toInt64(value: number | bigint): bigint {
  const whole = BigInt(value);
  if (BigInt.asIntN(64, whole) !== whole) throw new RangeError(`${value} does not fit in an int64`);
  return whole;
}

/** A length-delimited field, as pieces, so that a large value is copied once however deeply it is nested. */
export function field(number: number, pieces: readonly Uint8Array[]): Uint8Array[] {
  let length = 0;
  for (const piece of pieces) length += piece.length;
  return [varints([tag(number, DELIMITED), length]), ...pieces];
}

/** Node runs on no big-endian machine that the native libraries support, so a typed array is already in wire order. */
export function bytesOf(values: Float32Array | BigInt64Array): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}
