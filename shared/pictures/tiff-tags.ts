export const TIFF_TAG = {
  subfileType: 254,
  compression: 259,
  make: 271,
  stripOffsets: 273,
  stripBytes: 279,
  tileOffsets: 324,
  tileBytes: 325,
  subDirectories: 330,
  dngVersion: 50706,
} as const;

const TYPE = { short: 3, long: 4 };
const TYPE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8];

/**
 * The tags of a TIFF's first picture, each with its last value (0 unless it is a whole number).
 * Undefined if any of that lies beyond the end of the file, and empty for BigTIFF.
 */
export function readTiffTags(bytes: Buffer): Map<number, number> | undefined {
  const read = (at: number, size: number): number =>
    bytes[0] === 0x49 ? bytes.readUIntLE(at, size) : bytes.readUIntBE(at, size);
  const tags = new Map<number, number>();
  try {
    if (read(2, 2) !== 42) return tags;
    const directory = read(4, 4);
    for (let index = 0; index < read(directory, 2); index++) {
      const entry = directory + 2 + 12 * index;
      const [type, count] = [read(entry + 2, 2), read(entry + 4, 4)];
      const size = TYPE_BYTES[type] ?? 0;
      const isNumber = (type === TYPE.short || type === TYPE.long) && count > 0;
      const values = count * size > 4 ? read(entry + 8, 4) : entry + 8;
      if (values + count * size > bytes.length) return undefined;
      tags.set(read(entry, 2), isNumber ? read(values + (count - 1) * size, size) : 0);
    }
    return tags;
  } catch (thrown) {
    if (thrown instanceof RangeError) return undefined;
    throw thrown;
  }
}
