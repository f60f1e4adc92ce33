/** One gzip member from many deflate streams, each of which ends on a byte boundary and has no final block. */

/** What gzip's trailer says of uncompressed bytes. */
export interface Checked {
  size: number;
  crc: number;
}

export const NOTHING: Checked = { size: 0, crc: 0 };

/** No name, no time, and an unknown system. */
export const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);

/** An empty final block, and the trailer. */
export function gzipEnding({ size, crc }: Checked): Buffer {
  const ending = Buffer.alloc(10);
  ending.writeUInt8(0x03, 0);
  ending.writeUInt32LE(crc, 2);
  ending.writeUInt32LE(size % 2 ** 32, 6);
  return ending;
}

const POLYNOMIAL = 0xedb88320;
/** Bits are reflected: the top one stands for 1, and this one for x to the eighth, which is a shift by one byte. */
const ONE_BYTE = 0x00800000;

/** The product of two polynomials, modulo CRC-32's. */
function multiply(a: number, b: number): number {
  let product = 0;
  for (let bits = a | 0, term = b | 0; bits !== 0; bits <<= 1) {
    if (bits < 0) product ^= term;
    term = (term >>> 1) ^ (term & 1 ? POLYNOMIAL : 0);
  }
  return product;
}

/** The check of `first` followed by `second`, without their bytes: the first CRC is shifted past the second's length. */
export function combine(first: Checked, second: Checked): Checked {
  let { crc } = first;
  for (let rest = second.size, shift = ONE_BYTE; rest > 0; rest = Math.floor(rest / 2)) {
    if (rest % 2 === 1) crc = multiply(shift, crc);
    shift = multiply(shift, shift);
  }
  return { size: first.size + second.size, crc: (crc ^ second.crc) >>> 0 };
}
