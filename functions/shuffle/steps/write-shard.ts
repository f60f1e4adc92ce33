import { randomUUID } from "node:crypto";
import { z } from "zod";
import { sum } from "../../../shared/collections/index.js";
import { join } from "../../../shared/locations/index.js";
import { defineTask } from "../../../shared/runs/tasks.js";
import { shuffleRequest } from "../request.js";
import { combine, GZIP_HEADER, gzipEnding, NOTHING } from "../shards/gzip.js";
import { partLocation, partObject } from "../shards/parts.js";

/** Joins a shard's parts into one gzip member. In the cloud, Cloud Storage does that, and no record passes through. */
export const writeShard = defineTask({
  name: "shuffle-write-shard",
  title: "Writing shards",
  memoryMiB: 512,
  timeoutSeconds: 540,
  reads: [],
  writes: ["scratch"],
  uses: [],
  request: shuffleRequest,
  unit: "shards",
  itemsPerTask: 4,
  setup: z.object({ header: z.string() }),
  item: z.array(partObject),
  output: z.array(z.object({ from: z.string(), size: z.int() })),

  async run({ setup, items, tick }, run, { objects }) {
    const written: Array<{ from: string; size: number }> = [];
    for (const distinct of items) {
      const parts = distinct.flatMap((part) => Array.from({ length: part.times }, () => part));
      const from = join(run.scratch, "shards", randomUUID());
      const ending = gzipEnding(parts.reduce(combine, NOTHING));
      await objects.write(`${from}.end`, ending);
      await objects.compose([setup.header, ...parts.map(({ name }) => partLocation(run, name)), `${from}.end`], from);
      written.push({ from, size: GZIP_HEADER.length + sum(parts.map(({ stored }) => stored)) + ending.length });
      tick();
    }
    return written;
  },
});
