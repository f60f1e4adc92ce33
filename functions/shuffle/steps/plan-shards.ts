import { z } from "zod";
import { sum } from "../../../shared/collections/index.js";
import { join } from "../../../shared/locations/index.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { shuffleRequest } from "../request.js";
import { GZIP_HEADER } from "../shards/gzip.js";
import type { PartObject } from "../shards/parts.js";
import { sort } from "./sort.js";
import { writeShard } from "./write-shard.js";

/** On one machine a shard's parts are copied, at no fewer bytes a second than this. */
const SLOW_DISK_RATE = 2e6;

/** Lists the parts of each shard. */
export const planShards = defineRunStep({
  name: "shuffle-plan-shards",
  title: "Planning the shards",
  memoryMiB: 1024,
  timeoutSeconds: 1800,
  reads: [],
  writes: ["scratch"],
  uses: [],
  request: shuffleRequest,
  result: z.null(),

  async run(run, { objects }) {
    // A shard has no parts only when more were asked for than there are records.
    const shards = Array.from({ length: run.request.shards ?? 0 }, (): PartObject[] => []);
    for await (const { parts = [] } of sort.outputs(run, "sort")) {
      for (const { shard, object } of parts) {
        shards[shard] ??= [];
        shards[shard].push(object);
      }
    }
    const header = join(run.scratch, "gzip-header");
    await objects.write(header, GZIP_HEADER);
    const localSeconds = Math.ceil(sum(shards.flat().map(({ stored, times }) => stored * times)) / SLOW_DISK_RATE);
    await writeShard.plan(run, "shards", { header }, shards, { localSeconds });
    return null;
  },
});
