import "./serial.js";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { Context, Service } from "../../shared/define/functions.js";
import { GUARDS } from "./guards/list.js";
import { MemoryObjects } from "./memory-objects.js";
import { aimedPlan, seededPlan, writeRounds } from "./plans.js";
import { type Scenario, shortfalls, simulate } from "./simulate.js";
import { PASSES } from "./suite.js";
import { OUT, toyScenario, toyWith } from "./toy/index.js";

async function foundByFreezing(scenario: Scenario): Promise<string> {
  const clean = await simulate(scenario);
  expect(clean.world.problems).toEqual([]);
  const found: string[] = [];
  for (const targets of writeRounds(clean.world.trace)) {
    const { plan } = aimedPlan(targets, PASSES["a worker freezes until the end at"]);
    found.push(...shortfalls(await simulate(scenario, plan), clean));
  }
  return found.join("\n");
}

async function problemsOf(misdeed: (context: Context<Service>) => Promise<unknown>): Promise<string[]> {
  // The error is swallowed, as a function might do.
  const run = (_input: unknown, context: Context<Service>) =>
    misdeed(context)
      .catch(() => {})
      .then(() => ({}));
  return (await simulate(toyWith("toy-read", { run }))).world.problems;
}

describe("the simulation", () => {
  it("repeats itself exactly under one seed, and not under another", async () => {
    const { trace } = (await simulate(toyScenario)).world;
    const story = async (seed: number) => {
      const { world } = await simulate(toyScenario, seededPlan(seed, trace));
      const writes = world.writes.map(({ invocation, location }) => invocation + location.replace(/manifest-.*/, ""));
      return { writes, fired: world.fired, endMs: world.timeline.nowMs };
    };
    const first = await story(3);
    expect(first.fired.length).toBeGreaterThan(3);
    expect(await story(3)).toEqual(first);
    expect((await story(4)).fired).not.toEqual(first.fired);
  });

  it("knows where each of the guards that it can remove is", () => {
    expect(GUARDS.filter(({ file, from }) => readFileSync(file, "utf8").split(from).length !== 2)).toEqual([]);
  });

  it("catches a store that ignores preconditions", async () => {
    class Careless extends MemoryObjects {
      protected override check(): void {}
    }
    expect(await foundByFreezing({ ...toyScenario, store: Careless })).toContain("trainyard-manifest.json is missing");
  });

  it("catches a manifest that lists a missing file, even for an instant", async () => {
    const run = async (_input: unknown, { objects }: Context<Service>) => {
      await objects.write(`${OUT}/trainyard-manifest.json`, JSON.stringify({ files: [{ path: "gone", size: 1 }] }));
      await objects.delete(`${OUT}/trainyard-manifest.json`);
      return {};
    };
    const { world } = await simulate(toyWith("toy-publish", { run }));
    expect(world.problems[0]).toContain("lists gone, which is not there");
  });

  it.for<[string, (context: Context<Service>) => Promise<unknown>]>([
    ["reads /output/x", ({ objects }) => objects.stat("/output/x")],
    ["writes /source/a", ({ objects }) => objects.delete("/source/a")],
    ["writes /elsewhere", ({ objects }) => objects.write("/elsewhere", "")],
    ["uses http", ({ http }) => http.get("https://host.example", { deadlineMs: 1, maxBytes: 1 })],
    ["uses warehouse", ({ warehouse }) => warehouse.load("rows", {}, [])],
    ["uses executions", ({ executions }) => executions.state("toy/1")],
    ["publishes to events", ({ bus }) => bus.publish("events", [])],
  ])("fails a function that %s without declaring it", async ([what, misdeed]) => {
    expect((await problemsOf(misdeed))[0]).toBe(`toy-read ${what}, which its declaration does not allow`);
  });
});
