/** Shards hold equal numbers of records, the first few one more than the rest. */
import { z } from "zod";
import { InputError } from "../../../shared/errors/index.js";
import { formatNumber } from "../../../shared/text/index.js";
import { MOST_SHARDS } from "../limits.js";
import { DEFAULT_SHARD_MB, type ShuffleRequest } from "../request.js";

export const layout = z.object({ records: z.int(), shards: z.int() });
export type Layout = z.infer<typeof layout>;

export function layoutFor(
  { shards, shardSizeMb = DEFAULT_SHARD_MB }: ShuffleRequest,
  records: number,
  bytes: number,
): Layout {
  const wanted = shards ?? Math.min(records, Math.ceil(bytes / (shardSizeMb * 1e6)));
  if (wanted <= MOST_SHARDS) return { records, shards: wanted };
  throw new InputError("too-many-shards", `--shard-size-mb ${shardSizeMb} would make ${formatNumber(wanted)} shards`, {
    fix: `Their names allow ${formatNumber(MOST_SHARDS)}, so give at least ${Math.ceil(bytes / 1e6 / MOST_SHARDS)}.`,
  });
}

/** How many records come before the shard. */
export function startOf({ records, shards }: Layout, shard: number): number {
  return shard * Math.floor(records / shards) + Math.min(shard, records % shards);
}

/** The shard of the record that has `rank` others before it. */
export function shardOf({ records, shards }: Layout, rank: number): number {
  const [each, longer] = [Math.floor(records / shards), records % shards];
  return rank < longer * (each + 1) ? Math.floor(rank / (each + 1)) : Math.floor((rank - longer) / each);
}
