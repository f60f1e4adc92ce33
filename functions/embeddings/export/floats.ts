const [ZERO, POINT, MINUS] = [0x30, 0x2e, 0x2d];
const POWERS = Array.from({ length: 15 }, (_, power) => Number(`1e${power}`));

/** A sign and 21 digits: larger numbers get an exponent. */
export const MOST_FLOAT_BYTES = 22;

/**
 * Writes a 32-bit float with nine significant digits, which is enough to read the same float back, and gives where it
 * ends. For millions of values this is several times quicker than `toPrecision`.
 */
export function writeFloat(bytes: Buffer, start: number, value: number): number {
  const size = Math.abs(value);
  if (!(size >= 1e-6 && size < 1e8)) return start + bytes.write(String(Number(value.toPrecision(9))), start, "latin1");
  let decimals = 1;
  while (decimals < 14 && size * (POWERS[decimals] as number) < 1e8) decimals++;
  let digits = Math.round(size * (POWERS[decimals] as number)) | 0;
  for (; decimals > 1 && digits % 10 === 0; decimals--) digits = (digits / 10) | 0;

  let width = decimals + 1;
  while (digits >= (POWERS[width] ?? Number.POSITIVE_INFINITY)) width++;
  const first = value < 0 ? start + 1 : start;
  if (value < 0) bytes[start] = MINUS;
  const end = first + width + 1;
  for (let at = end - 1; at >= first; at--) {
    if (at === end - 1 - decimals) bytes[at] = POINT;
    else {
      bytes[at] = ZERO + (digits % 10);
      digits = (digits / 10) | 0;
    }
  }
  return end;
}
