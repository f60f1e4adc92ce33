import "./serial.js";
import { expect } from "vitest";
import { describeUnderFaults, itMetEveryFault, PASSES, type Trial } from "./suite.js";
import { A, B, OUT, textsIn, toyScenario } from "./toy/index.js";

const FREEZE = PASSES["a worker freezes until the end at"];
const passes = Object.keys(PASSES) as Trial["passes"];

describeUnderFaults("two toy runs into one folder", () => toyScenario, {
  seeds: 60,
  passes,
  coincidences: {
    "the first run's pointer is written after the second's": [["write", /current\.json/, FREEZE]],
    "a stalled step stages a file again, and a stalled commit then moves it": [
      ["write", /^toy-publish write .*list\.txt/, FREEZE],
      ["write", /^commit copy .*list\.txt/, FREEZE],
    ],
  },
  async check({ world }) {
    expect(await textsIn(world, `${OUT}/words`)).toEqual({
      "cat.txt": "cat!",
      "dog.txt": "dog!",
      "fox.txt": "fox!",
      "mine.txt": "the user's",
    });
  },
});

describeUnderFaults(
  "a toy run, a refused one, and the first again by force",
  () => ({ ...toyScenario, requests: [A, { ...B, minWords: 9 }, { ...A, force: true }] }),
  {
    seeds: 30,
    passes: [],
    coincidences: {
      "a stalled commit deletes a file that has come back": [["write", /^commit delete-if .*words/, FREEZE]],
    },
    async check({ world, result }) {
      expect(result["request 1"]).toMatchObject({ outcome: { status: "refused", outputs: { version: "v2" } } });
      expect(result["request 2"]).toMatchObject({ outcome: { status: "succeeded", outputs: { version: "v1" } } });
      expect((await textsIn(world, OUT))["models/current.json"]).toContain('"v1"');
    },
  },
);

describeUnderFaults(
  "a part that shares its folder, with a copy elsewhere",
  () => ({ ...toyScenario, requests: [A, B].map((one) => ({ ...one, part: "p", copy: "/output/copy.txt" })) }),
  {
    seeds: 15,
    passes: [],
    async check({ world }) {
      expect(Object.keys(await textsIn(world, `${OUT}/p`))).toEqual(["cat.txt", "dog.txt", "fox.txt"]);
      expect((await textsIn(world, "/output"))["copy.txt"]).toBe("cat!\ndog!\nfox!");
    },
  },
);

itMetEveryFault({ web: false });
