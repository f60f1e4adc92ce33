import { promisify } from "node:util";
import { constants, deflateRaw } from "node:zlib";
import type { Checked } from "./gzip.js";

/** Deflate blocks that refer to nothing before them and end on a byte boundary, so that any others may follow. */
export interface Deflated extends Checked {
  bytes: Buffer;
}

export type Deflate = (raw: Buffer) => Promise<Deflated>;

/** Node has this many threads for such work. */
export const DEFLATES_AT_ONCE = 4;

const PAGE_BYTES = 2048;
/** A shorter run saves less time than cutting at it costs, and each length of run that is kept takes memory. */
const RUN_PAGES = { least: 12, most: 512 };

/** The longest run of whole pages of zeros. */
function longestZeros(raw: Buffer, zeroPage: Buffer): { at: number; pages: number } {
  let longest = { at: 0, pages: 0 };
  for (let end = PAGE_BYTES, pages = 0; end <= raw.length && pages < RUN_PAGES.most; end += PAGE_BYTES) {
    pages = raw[end - 1] === 0 && zeroPage.compare(raw, end - PAGE_BYTES, end) === 0 ? pages + 1 : 0;
    if (pages > longest.pages) longest = { at: end - pages * PAGE_BYTES, pages };
  }
  return longest;
}

/**
 * Padding is half of a DeepVariant record, and zlib takes nearly as long over a zero as over any other byte. So each
 * length of padding is deflated once, and put between what comes before and after it.
 */
export async function deflaterAt(level: number): Promise<Deflate> {
  const { crc32 } = await import("@node-rs/crc32");
  const compress = promisify(deflateRaw);
  // Each full output chunk costs a trip through the event loop, and each empty byte of one is garbage.
  const blocksOf = (raw: Buffer): Promise<Buffer> =>
    compress(raw, { level, chunkSize: Math.max(4096, raw.length >>> 2), finishFlush: constants.Z_SYNC_FLUSH });
  const zeroPage = Buffer.alloc(PAGE_BYTES);
  const paddings = new Map<number, Promise<Buffer>>();

  async function aroundPadding(raw: Buffer): Promise<Buffer> {
    const { at, pages } = longestZeros(raw, zeroPage);
    if (pages < RUN_PAGES.least || level === 0) return blocksOf(raw);
    const end = at + pages * PAGE_BYTES;
    const padding = paddings.get(pages) ?? blocksOf(raw.subarray(at, end)).then((bytes) => Buffer.from(bytes));
    paddings.set(pages, padding);
    return Buffer.concat(await Promise.all([blocksOf(raw.subarray(0, at)), padding, blocksOf(raw.subarray(end))]));
  }

  return async (raw) => {
    const bytes = aroundPadding(raw);
    return { size: raw.length, crc: crc32(raw), bytes: await bytes };
  };
}
