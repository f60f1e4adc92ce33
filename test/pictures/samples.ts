import { createHash } from "node:crypto";
import sharp from "sharp";
import { inspectPicture, readPixels } from "../../shared/pictures/index.js";

export function noise(seed: string | number, length: number) {
  return createHash("shake256", { outputLength: length }).update(String(seed)).digest();
}

/** Coloured blotches at two scales, which stand in for a photo. */
export async function scene(seed: number, width = 320, height = 240) {
  const layer = (side: number) =>
    sharp(noise(`${seed} ${side}`, side * side * 3), { raw: { width: side, height: side, channels: 3 } })
      .resize(width, height, { fit: "fill" })
      .raw()
      .toBuffer();
  const [coarse, fine] = await Promise.all([layer(5), layer(20)]);
  const pixels = coarse.map((level, index) => 0.65 * level + 0.35 * (fine[index] ?? 0));
  return sharp(pixels, { raw: { width, height, channels: 3 } });
}

export function flat(background: string, width = 32, height = 32) {
  return sharp({ create: { width, height, channels: 3, background } });
}

export async function accepted(bytes: Buffer, options: { maxSide?: number } = {}) {
  const inspection = await inspectPicture(bytes, options);
  if (!inspection.ok) throw new Error(`Rejected as ${inspection.reason}: ${inspection.detail}`);
  return inspection;
}

export async function outcomeOf(bytes: Buffer) {
  const inspection = await inspectPicture(bytes, {});
  return inspection.ok ? inspection.facts.converted || "kept" : inspection.reason;
}

export function meanDifference(a: Uint8Array, b: Uint8Array) {
  if (a.length !== b.length) throw new Error(`Lengths differ: ${a.length} and ${b.length}`);
  return a.reduce((sum, level, index) => sum + Math.abs(level - (b[index] ?? 0)), 0) / a.length;
}

/** The mean difference, in 8-bit levels, between what a model sees in two files. */
export async function seenDifference(a: Buffer, b: Buffer) {
  const shape = { resize: 72, size: 64 };
  return meanDifference(await readPixels(a, shape), await readPixels(b, shape));
}

/** The stored colour at a place given in fractions, as a reader that knows no profiles or rotations sees it. */
export async function colourAt(bytes: Buffer, x = 0.5, y = 0.5) {
  const { data, info } = await sharp(bytes, { ignoreIcc: true }).raw().toBuffer({ resolveWithObject: true });
  const at = (Math.floor(y * info.height) * info.width + Math.floor(x * info.width)) * info.channels;
  return data.subarray(at, at + 3);
}

export async function colourError(bytes: Buffer, expected: readonly number[], x = 0.5, y = 0.5) {
  return meanDifference(await colourAt(bytes, x, y), Uint8Array.from(expected));
}

/** The group of each index, named by its lowest member. */
export function groupsOf(count: number, pairs: ReadonlyArray<readonly [number, number]>) {
  const parents = Array.from({ length: count }, (_, index) => index);
  const root = (index: number): number => (parents[index] === index ? index : root(parents[index] ?? index));
  for (const [a, b] of pairs) parents[Math.max(root(a), root(b))] = Math.min(root(a), root(b));
  return parents.map((_, index) => root(index));
}

export function bmp({
  width = 8,
  height = 8,
  bits = 24,
  headerBytes = 40,
  compression = 0,
  palette = [] as number[],
  data = [] as number[],
}) {
  const header = Buffer.alloc(14 + headerBytes);
  header.write("BM");
  header.writeUInt32LE(header.length + palette.length + data.length, 2);
  header.writeUInt32LE(header.length + palette.length, 10);
  header.writeUInt32LE(headerBytes, 14);
  header.writeInt32LE(width, 18);
  header.writeInt32LE(height, 22);
  header.writeUInt16LE(1, 26);
  header.writeUInt16LE(bits, 28);
  header.writeUInt32LE(compression, 30);
  header.writeUInt32LE(data.length, 34);
  header.writeUInt32LE(palette.length / 4, 46);
  return Buffer.concat([header, Buffer.from(palette), Buffer.from(data)]);
}

/** A grey 16 x 16 TIFF whose top half is `top` and bottom half `bottom`. */
export function tiff(
  Samples: typeof Uint16Array | typeof Int16Array | typeof Uint32Array | typeof Float32Array,
  [top, bottom]: readonly [number, number],
  moreTags: Array<[number, number]> = [],
) {
  const data = Buffer.from(new Samples(256).fill(top).fill(bottom, 128).buffer);
  const format = Samples === Float32Array ? 3 : Samples === Int16Array ? 2 : 1;
  const tags = Object.entries({
    256: 16,
    257: 16,
    258: 8 * Samples.BYTES_PER_ELEMENT,
    262: 1,
    273: 256,
    279: data.length,
    339: format,
    ...Object.fromEntries(moreTags),
  });
  const header = Buffer.alloc(256);
  header.write("II*\0\x08");
  header.writeUInt16LE(tags.length, 8);
  for (const [index, [tag, value]] of tags.entries()) {
    header.set(Buffer.from(Uint16Array.of(Number(tag), 3, 1, 0, value, 0).buffer), 10 + 12 * index);
  }
  return Buffer.concat([header, data]);
}

export function repeat(values: number[], times: number) {
  return Array.from({ length: times }, () => values).flat();
}
