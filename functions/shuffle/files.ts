/** The names of what a run writes. */
import type { OutputPlace } from "../../shared/define/pipeline.js";
import { baseName, parent } from "../../shared/locations/index.js";
import type { ShuffleRequest } from "./request.js";

export const INFO_NAME = "example_info.json";
export const REPORT_NAME = "report.html";
export const DROPPED_NAME = "dropped.csv";

export const SHARD_GLOB = "-?????-of-?????.tfrecord.gz";

/** Several prefixes may share a folder, so each is a part of it. */
export type Place = Required<OutputPlace>;

export function placeOf({ outputPatternPrefix: prefix }: ShuffleRequest): Place {
  if (!prefix) throw new Error("A prepared request has a prefix");
  return { folder: parent(prefix), part: baseName(prefix) };
}

export function shardSuffix(shard: number, shards: number): string {
  const [index, count] = [shard, shards].map((number) => String(number).padStart(5, "0"));
  return `-${index}-of-${count}`;
}

export function shardName({ part }: Place, shard: number, shards: number): string {
  return `${part}${shardSuffix(shard, shards)}.tfrecord.gz`;
}

/** The prefix whose config's glob would match a file of this name. */
export function partOf(name: string): string | undefined {
  return /^(.+)-.{5}-of-.{5}\.tfrecord\.gz$/su.exec(name)?.[1];
}

export function isShardName({ part }: Place, name: string): boolean {
  return partOf(name) === part;
}
