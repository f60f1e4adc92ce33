/** Puts a pipeline through the simulation. A pipeline joins with one test file that calls `describeUnderFaults`. */
import { describe, expect, it } from "vitest";
import { FAULTS, type Fault, type Plan, type Site } from "./faults.js";
import { THAWS } from "./freezer.js";
import { aimedPlan, seededPlan, writeRounds } from "./plans.js";
import { type Scenario, type Simulated, shortfalls, simulate } from "./simulate.js";

const freeze = (thawAfter?: (write: Site) => boolean): Fault => ({ name: "worker freezes", thawAfter });

/** Each is aimed at every kind of write in the fault-free run. */
export const PASSES = {
  "a worker dies before": { name: "worker dies before a write" },
  "a worker dies after": { name: "worker dies after a write" },
  "the reply is lost to": { name: "write's reply lost" },
  "the execution dies after": { name: "execution and worker die" },
  "the execution dies under a worker frozen at": { name: "execution dies under a frozen worker" },
  "a worker freezes until the commit at": freeze(({ actor }) => actor === "commit"),
  "a worker freezes until the next run's commit at": freeze(
    ({ request, actor, operation }) => request > 0 && actor === "commit" && operation === "copy",
  ),
  "a worker freezes until the end at": freeze(),
} satisfies Record<string, Fault>;

export interface Trial {
  /** How many seeds to run, unless TRAINYARD_SEEDS gives a count or a range such as 17-17. */
  seeds: number;
  /** The passes to run, unless TRAINYARD_SEEDS is set, which runs them all. */
  passes: ReadonlyArray<keyof typeof PASSES>;
  /** Asserts that the fault-free run did what the scenario is about. */
  check(clean: Simulated): void | Promise<void>;
}

function seedsOf(usual: number): number[] {
  const [last = usual, first = 1] = process.env.TRAINYARD_SEEDS?.split("-").map(Number).reverse() ?? [];
  return Array.from({ length: last - first + 1 }, (_none, at) => first + at);
}

const fired = new Set<string>();

export function describeUnderFaults(title: string, build: () => Scenario | Promise<Scenario>, trial: Trial): void {
  let prepared: Promise<{ scenario: Scenario; clean: Simulated }> | undefined;
  const prepare = () => {
    prepared ??= Promise.resolve(build()).then(async (scenario) => ({ scenario, clean: await simulate(scenario) }));
    return prepared;
  };
  async function mustSurvive(plan: Plan): Promise<void> {
    const { scenario, clean } = await prepare();
    const faulty = await simulate(scenario, plan);
    const faults = faulty.world.logs.map(({ message }) => message).filter((message) => message.startsWith("FAULT"));
    expect(shortfalls(faulty, clean), faults.join("\n")).toEqual([]);
    for (const name of faulty.world.fired) fired.add(name);
  }

  describe(title, () => {
    it("does its job without faults, and touches only what its functions declare", async () => {
      const { clean } = await prepare();
      expect(clean.world.problems).toEqual([]);
      await trial.check(clean);
    });

    const passes = process.env.TRAINYARD_SEEDS ? (Object.keys(PASSES) as Trial["passes"]) : trial.passes;
    it.for(passes)("ends the same when %s each kind of write", { timeout: 1_200_000 }, async (pass) => {
      for (const targets of writeRounds((await prepare()).clean.world.trace)) {
        const { plan, pending } = aimedPlan(targets, PASSES[pass]);
        await mustSurvive(plan);
        expect([...pending]).toEqual([]);
      }
    });

    it.for(seedsOf(trial.seeds))("ends the same under seed %i", async (seed) => {
      await mustSurvive(seededPlan(seed, (await prepare()).clean.world.trace));
    });
  });
}

/** Call last in a file, so that its scenarios cannot pass by never meeting a fault. */
export function itMetEveryFault({ web, tasks = true }: { web: boolean; tasks?: boolean }): void {
  it.skipIf(process.env.TRAINYARD_SEEDS?.includes("-"))("met every kind of fault", () => {
    const possible = { ...FAULTS, web: web ? FAULTS.web : [], message: tasks ? FAULTS.message : [] };
    const kinds = [...Object.values(possible).flat(), ...THAWS];
    expect(kinds.filter((name) => !fired.has(name))).toEqual([]);
  });
}
