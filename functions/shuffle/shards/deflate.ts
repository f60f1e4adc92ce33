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

export async function deflaterAt(level: number): Promise<Deflate> {
  const { crc32 } = await import("@node-rs/crc32");
  const compress = promisify(deflateRaw);
  return async (raw) => {
    // Each full output chunk costs a trip through the event loop, and each empty byte of one is garbage.
    const chunkSize = Math.max(16 * 1024, raw.length >>> 2);
    const bytes = compress(raw, { level, chunkSize, finishFlush: constants.Z_SYNC_FLUSH });
    return { size: raw.length, crc: crc32(raw), bytes: await bytes };
  };
}
