import "./serial.js";
import { gunzipSync } from "node:zlib";
import { expect } from "vitest";
import { LIMITS } from "../../functions/shuffle/limits.js";
import { shuffle } from "../../functions/shuffle/pipeline.js";
import { CONFIG, examples, gzipped, info, inHashOrder, REQUEST, TINY } from "../shuffle/support.js";
import { fileOf } from "../tfrecord/support.js";
import { describeUnderFaults, itMetEveryFault } from "./suite.js";

Object.assign(LIMITS, TINY, { mergeWidth: 1, spillBytes: 3000, rangeBytes: { least: 4000, most: 4000 } });

describeUnderFaults(
  "a shuffle, and another of the same prefix with fewer shards and no duplicates",
  () => ({
    pipelines: [shuffle],
    objects: {
      "/source/a.gz": gzipped(examples(10)),
      "/source/a.gz.example_info.json": info([8, 8, 2]),
      "/source/b": fileOf(examples(35)),
      "/output/train-00004-of-00009.tfrecord.gz": "the original script's",
      "/output/notes.txt": "the user's",
    },
    requests: [
      { ...REQUEST, ...CONFIG, shards: 2, seed: 1 },
      { ...REQUEST, ...CONFIG, shards: 1, dropDuplicates: true },
    ],
  }),
  {
    seeds: 14,
    regressions: [151, 507],
    passes: ["a worker dies after"],
    async check({ result, world }) {
      const shard = "/output/train-00000-of-00001.tfrecord.gz";
      expect(Object.keys(result).filter((key) => /\.(gz|txt)$/.test(key))).toEqual(["/output/notes.txt", shard]);
      expect(gunzipSync(await world.objects.read(shard))).toEqual(fileOf(inHashOrder(examples(35))));
      const stages = new Set(world.writes.flatMap(({ location }) => /\/stages\/([\w-]+)/.exec(location)?.[1] ?? []));
      expect([...stages].sort()).toEqual(["count", "merge", "scatter", "shards", "sort"]);
    },
  },
);

itMetEveryFault({ web: false });
