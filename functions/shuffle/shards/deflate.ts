import { promisify } from "node:util";
import { constants, deflateRaw } from "node:zlib";
import { quickDeflate } from "../../../shared/deflate/index.js";
import type { Checked } from "./gzip.js";

/** Deflate blocks that refer to nothing before them and end on a byte boundary, so that any others may follow. */
export interface Deflated extends Checked {
  bytes: Buffer;
}

export type Deflate = (raw: Buffer) => Promise<Deflated>;

/** Node has this many threads for such work. */
export const DEFLATES_AT_ONCE = 4;

/** Our own deflate is quicker than these levels of zlib's, and compresses as well as the highest of them. */
const QUICK_LEVELS = [1, 2, 3, 4];

export async function deflaterAt(level: number): Promise<Deflate> {
  const { crc32 } = await import("@node-rs/crc32");
  const compress = QUICK_LEVELS.includes(level) ? await quickDeflate() : zlibAt(level);
  return async (raw) => {
    const bytes = compress(raw);
    return { size: raw.length, crc: crc32(raw), bytes: await bytes };
  };
}

function zlibAt(level: number): (raw: Buffer) => Promise<Buffer> {
  const compress = promisify(deflateRaw);
  // Each full output chunk costs a trip through the event loop, and each empty byte of one is garbage.
  return (raw) =>
    compress(raw, { level, chunkSize: Math.max(4096, raw.length >>> 2), finishFlush: constants.Z_SYNC_FLUSH });
}
