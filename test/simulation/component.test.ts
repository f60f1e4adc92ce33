import "./serial.js";
import { readFileSync } from "node:fs";
import { expect, vi } from "vitest";
import { component } from "../../functions/component/pipeline.js";
import { zipOf } from "../component/support.js";
import { SIMULATED_BASE, yardOf } from "./image-ports.js";
import { describeUnderFaults, itMetEveryFault } from "./suite.js";
import { textsIn } from "./toy/index.js";

// No fault can reach the compiler, and test/component shows that it gives the same bytes each time.
vi.mock(import("../../functions/component/compile.js"), async (original) => {
  const { compile } = await original();
  const made = new Map<string, Awaited<ReturnType<typeof compile>>>();
  const once: typeof compile = async (source, options) => {
    const text = readFileSync(`${source.root}/${source.entry}`, "utf8");
    const result = made.get(text) ?? (await compile(source, options));
    made.set(text, result);
    return result;
  };
  return { compile: once };
});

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
    regressions: [127, 919],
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

describeUnderFaults(
  "a Dockerfile that Cloud Build builds",
  () => {
    const tools = { pipeline: "component", source: "gs://inbox/tools.zip", out: "gs://output/tools" };
    return {
      pipelines: [component],
      stack: { images: { registry: "registry.test", path: "yard", bucket: "builds", builder: "builder" } },
      objects: { [tools.source]: zipOf({ Dockerfile: "FROM scratch" }) },
      requests: [tools],
    };
  },
  {
    seeds: 6,
    regressions: [22, 596, 618],
    passes: [],
    coincidences: {
      "the call that starts the build gets no reply": [["write", /builds create/, { name: "write's reply lost" }]],
      "two attempts claim the build at once": [
        ["call", /^component-build-image/, { name: "call delivered twice", ms: 1 }],
        ["write", /claim\.json/, { name: "worker pauses", ms: 30 }],
      ],
    },
    check({ result }) {
      expect(result["request 0"]).toMatchObject({ outcome: { status: "succeeded" } });
      expect(result["paid for"]).toEqual(["create"]);
    },
  },
);

itMetEveryFault({ web: false, tasks: false });
