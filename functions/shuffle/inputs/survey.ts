/** What can be learned of a file from its first bytes. */
import { constants, gunzipSync, inflateSync } from "node:zlib";
import { InputError } from "../../../shared/errors/index.js";
import type { ObjectInfo, ObjectReader } from "../../../shared/ports/objects.js";
import { compressionOf, FrameCutter } from "../../../shared/tfrecord/index.js";

const SAMPLE_BYTES = 32 * 1024;
/** A sample may inflate to millions of records, and only those in this much are counted. */
const COUNTED_BYTES = 2 ** 20;

export interface Surveyed {
  uri: string;
  size: number;
  plain: boolean;
  /** Estimates. Gzip's own note of the size counts only its last member, and only up to 4 GiB. */
  uncompressed: number;
  records: number;
}

export async function survey(objects: ObjectReader, { uri, size }: ObjectInfo): Promise<Surveyed> {
  const start = await objects.read(uri, { start: 0, end: SAMPLE_BYTES });
  const compression = compressionOf(start);
  const sample = compression === "none" ? start : inflateStart(start, compression);
  const scale = size / Math.max(1, start.length);
  const found = new FrameCutter().cut(sample.subarray(0, COUNTED_BYTES)).length;
  const records = Math.ceil(found * scale * Math.max(1, sample.length / COUNTED_BYTES));
  return { uri, size, plain: compression === "none", uncompressed: Math.ceil(sample.length * scale), records };
}

function inflateStart(start: Buffer, compression: "gzip" | "zlib"): Buffer {
  try {
    return (compression === "gzip" ? gunzipSync : inflateSync)(start, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    // The task that reads the file says what is wrong with it, and where.
    return start;
  }
}

/** Half or less of what one core was measured to do. Uncompressed MB a second, by compression level. */
const MB_PER_SECOND = [100, 100, 100, 100, 100, 40, 30, 20, 10, 10];
const COMPRESSED_MB_PER_SECOND = 15;
const RECORDS_PER_SECOND = 150_000;
/** Of the 540 s that a task may take. */
const BUDGET_SECONDS = 480;

export function secondsToScatter(
  { size, uncompressed, records }: Omit<Surveyed, "uri" | "plain">,
  level: number,
): number {
  const megabytes = uncompressed / (MB_PER_SECOND[level] ?? 1) + size / COMPRESSED_MB_PER_SECOND;
  return megabytes / 1e6 + records / RECORDS_PER_SECOND;
}

/** For a file that one cloud task must read from end to end. */
export function refuseTooLarge(file: Surveyed, level: number): void {
  const share = BUDGET_SECONDS / secondsToScatter(file, level);
  if (share >= 1) return;
  const gb = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;
  throw new InputError(
    "file-too-large",
    `${file.uri} holds about ${gb(file.uncompressed)} of records, which cannot be shared among tasks, and one cloud task can take ${gb(file.uncompressed * share)} of such records`,
    { fix: "Write the records as several files, or uncompressed, or shuffle them on one machine, which has no limit." },
  );
}
