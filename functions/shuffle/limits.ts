const MIB = 2 ** 20;

/** The sizes that hold memory and tasks fixed. Only `rangeBytes`, `largeRecordBytes` and `blockBytes` shape the output. */
export const LIMITS = {
  /** A scatter task sorts this much, and then writes it out. */
  spillBytes: 24 * MIB,
  /** A sort task holds about this much. A small job has smaller ranges, so that it too has work for every core. */
  rangeBytes: { least: MIB, most: 24 * MIB },
  /** The uncompressed input of a scatter task, unless one compressed file holds more. */
  scatterBytes: { least: 8 * MIB, most: 512 * MIB },
  filesPerTask: 256,
  /** With more spills than twice this, they are first merged in groups of this many. */
  mergeWidth: 256,
  /** A record this large fills deflate's window, so compressing it alone costs little size. */
  largeRecordBytes: 32 * 1024,
  /** Smaller records are compressed together, in blocks of this size. */
  blockBytes: MIB,
  /** A label with more values is no class, and is not counted. */
  classes: 100_000,
};

/** A cloud task has 1 GiB, and holds several copies of a record while it compresses it. */
export const MAX_CLOUD_RECORD_BYTES = 100 * MIB;

/** Of an example_info.json. DeepVariant's are about a hundred bytes. */
export const MAX_INFO_BYTES = MIB;

/** Shard names have five digits. */
export const MOST_SHARDS = 99_999;

/** The size that cuts `total` into `count` shares, as far as the bounds allow. */
export function shareOf(total: number, count: number, { least, most }: { least: number; most: number }): number {
  return Math.min(most, Math.max(least, Math.ceil(total / count)));
}
