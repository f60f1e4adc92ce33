/** The pipeline under the fault simulation, with its Dockerfile sent to Cloud Build as a stack would send it. */
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { component } from "../../../functions/component/pipeline.js";
import type { Plan } from "../../simulation/faults.js";
import { yardOf } from "../../simulation/image-ports.js";
import { aimedPlan, writeRounds } from "../../simulation/plans.js";
import { type Scenario, shortfalls, simulate } from "../../simulation/simulate.js";
import { PASSES } from "../../simulation/suite.js";

const onCloudBuild: typeof component = {
  ...component,
  async prepare(request, context) {
    const prepared = await component.prepare(request, context);
    return { ...prepared, request: { ...prepared.request, builder: "cloud-build" } };
  },
};

const AIMED = [
  "a worker dies before",
  "a worker dies after",
  "the reply is lost to",
  "the execution dies after",
] as const;

test.each([
  ["succeeds", "FROM scratch", { outcome: { status: "succeeded" } }],
  ["fails", "RUN false", { error: { code: "build-failed" } }],
  ["never ends", "RUN sleep infinity", { error: { code: "build-timed-out" } }],
])(
  "a build that %s is paid for once and leaves nothing staged, whichever write goes wrong",
  async (how, text, ending) => {
    const request = {
      pipeline: "component",
      source: "/source/tools.zip",
      out: "/output/tools",
      targetImage: "registry.test/tools",
    };
    const objects = { [request.source]: zipSync({ Dockerfile: strToU8(text) }) };
    const scenario: Scenario = { pipelines: [onCloudBuild], objects, requests: [request] };
    const clean = await simulate(scenario);
    expect(clean.result["request 0"]).toMatchObject(ending);

    const all = writeRounds(clean.world.trace.filter(({ actor }) => actor === "component-build-image"));
    const places = all.flat().map(({ location }) => location);
    const receipt = places.findIndex((place) => place.endsWith("/made.json"));
    expect([places.slice(0, receipt), places.slice(receipt)]).toEqual([
      expect.arrayContaining(["builds create"]),
      expect.arrayContaining(["builds unstage"]),
    ]);
    // Until its receipt is written, one build is like another.
    const writes = how === "succeeds" ? all : all.slice(receipt + 1);
    const plans: Plan[] = AIMED.flatMap((pass) => writes.map((targets) => aimedPlan(targets, PASSES[pass]).plan));
    for (const plan of plans) {
      const faulty = await simulate(scenario, plan);
      const { builds, staged } = yardOf(faulty.world);
      const faults = faulty.world.logs.map(({ message }) => message).filter((message) => message.startsWith("FAULT"));
      expect([faults.length, shortfalls(faulty, clean), builds.length, staged.size], faults.join()).toEqual([
        1,
        [],
        1,
        0,
      ]);
    }
  },
  600_000,
);
