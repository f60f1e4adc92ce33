import type { FlacKernels } from "./kernels.js";

/** The frame breaks the format's rules, or fails its checksum. */
export class Damaged extends Error {}
/** The frame goes on past the bytes at hand. */
export class Incomplete extends Error {}

const SHORT_PARAMETER = 14;

/** Reads a stretch of the kernels' memory, most significant bit first. */
export class Bits {
  private bit: number;
  private readonly lastBit: number;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly kernels: FlacKernels,
  ) {
    this.bit = 8 * bytes.byteOffset;
    this.lastBit = this.bit + 8 * bytes.length;
  }

  /** The bytes that have been read, or begun. */
  taken(): Uint8Array {
    return this.bytes.subarray(0, Math.ceil(this.bit / 8) - this.bytes.byteOffset);
  }

  /** At most 16 bits. */
  read(width: number): number {
    const bit = this.advance(width);
    const { bytes } = this;
    const at = (bit >> 3) - bytes.byteOffset;
    const word = ((bytes[at] ?? 0) << 16) | ((bytes[at + 1] ?? 0) << 8) | (bytes[at + 2] ?? 0);
    return (word >> (24 - (bit & 7) - width)) & ((1 << width) - 1);
  }

  skipToByte(): void {
    this.advance(-this.bit & 7);
  }

  readSigned(into: BigInt64Array, width: number): void {
    if (width === 0) into.fill(0n);
    else this.kernels.unpack(into.byteOffset, endOf(into), this.advance(width * into.length), width);
  }

  readFolded(into: BigInt64Array, width: number): void {
    this.readSigned(into, width);
    this.kernels.fold(into.byteOffset, endOf(into));
  }

  readRice(into: BigInt64Array, parameter: number): void {
    const rice = parameter <= SHORT_PARAMETER ? this.kernels.shortRice : this.kernels.rice;
    this.advance(rice(into.byteOffset, endOf(into), this.bit, parameter, this.lastBit) - this.bit);
  }

  /** Returns where it was. */
  private advance(bits: number): number {
    if (this.bit + bits > this.lastBit) throw new Incomplete();
    this.bit += bits;
    return this.bit - bits;
  }
}

export function endOf(array: BigInt64Array): number {
  return array.byteOffset + array.byteLength;
}
