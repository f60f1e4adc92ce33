import "./serial.js";
import { expect } from "vitest";
import { component } from "../../functions/component/pipeline.js";
import { zipOf } from "../component/support.js";
import { SIMULATED_BASE, yardOf } from "./image-ports.js";
import { describeUnderFaults, itMetEveryFault } from "./suite.js";
import { textsIn } from "./toy/index.js";

const OUT = "/output/step";
const request = { pipeline: "component", out: OUT, baseImage: SIMULATED_BASE, targetImage: "registry.test/step:v1" };
const scaling = (factor: number) => zipOf({ "scale.ts": `export default (x: number): number => x * ${factor};` });

describeUnderFaults(
  "a function, and the function changed, into one folder",
  () => ({
    pipelines: [component],
    objects: {
      "/source/twice.zip": scaling(2),
      "/source/thrice.zip": scaling(3),
    },
    requests: [
      { ...request, source: "/source/twice.zip", ir: true },
      { ...request, source: "/source/thrice.zip" },
    ],
  }),
  {
    seeds: 18,
    passes: ["a worker dies after"],
    async check({ world, result }) {
      const files = await textsIn(world, OUT);

      expect(result["request 0"]).toMatchObject({ outcome: { status: "succeeded" } });
      expect(files["main.mjs"]).toContain("x * 3");
      expect(files["component.yaml"]).toContain(`step@${yardOf(world).registry.manifest("step", "v1")?.digest}`);
      expect(files).not.toHaveProperty(["component.ir.yaml"]);
    },
  },
);

itMetEveryFault({ web: false, tasks: false });
