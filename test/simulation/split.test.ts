import "./serial.js";
import { expect } from "vitest";
import { split } from "../../functions/split/pipeline.js";
import { csv, numbered, OUT, recordsIn } from "../split/support.js";
import { describeUnderFaults, itMetEveryFault } from "./suite.js";

const request = { pipeline: "split", manifest: "/source/manifest.csv", destination: OUT, encoder: "bytes" };
const rows = numbered(12, (at) => `r${at},${at}.bin,g${at % 6}`);
/** The last row's file is missing, the one before it is empty, and the first two are the same. */
const objects = {
  [request.manifest]: csv("id,path,group", rows),
  ...Object.fromEntries(numbered(11, (at) => [`/source/${at}.bin`, at < 10 ? `content ${at || 1}` : ""])),
  [`${OUT}/train/notes.txt`]: "the user's",
};

describeUnderFaults(
  "a split, and another with other settings into the same folder",
  () => ({
    pipelines: [split],
    objects,
    requests: [
      { ...request, batchSize: 2, exactShares: true },
      { ...request, batchSize: 3, splitSeed: 1, trainPercent: 0.5, validationPercent: 0.5 },
    ],
  }),
  {
    seeds: 20,
    regressions: [267, 423],
    passes: ["a worker dies after"],
    async check({ world, result }) {
      const counts = { rows: 12, used: 10, leftOut: { missing: 1, "empty-file": 1 }, test: 0 };
      expect(result["request 1"]).toMatchObject({ outcome: { status: "succeeded", counts } });
      const records = await recordsIn(world.objects, OUT);
      expect(records.map(({ id }) => id).sort()).toEqual(numbered(10, (at) => `r${at}`));
      expect(result[`${OUT}/train/notes.txt`]).toBeDefined();
    },
  },
);

itMetEveryFault({ web: false });
