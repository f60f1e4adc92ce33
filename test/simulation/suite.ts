/** Puts a pipeline through the simulation. A pipeline joins with one test file that calls `describeUnderFaults`. */
import { describe, expect, it, type TaskMeta } from "vitest";
import { FAULTS, type Fault, type Plan, type Site } from "./faults.js";
import { THAWS } from "./freezer.js";
import { aimedPlan, once, seededPlan, writeRounds } from "./plans.js";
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
  /** How many seeds to run in the quick set. */
  seeds: number;
  /** Seeds that once found a fault, which the quick set runs too. */
  regressions?: readonly number[];
  /** The passes in the quick set. */
  passes: ReadonlyArray<keyof typeof PASSES>;
  /** Coincidences too rare to leave to seeds. Each fault strikes the first site that it matches. */
  coincidences?: Record<string, Array<Parameters<typeof once>>>;
  /** Asserts that the fault-free run did what the scenario is about. */
  check(clean: Simulated): void | Promise<void>;
}

declare module "vitest" {
  interface TaskMeta {
    /** What one test put a pipeline through, for the long pass's table. */
    simulated?: { seed?: number; runs: number; faults: number; cpuMs: number };
  }
}

/** A count, or a range such as 17-17. A count also runs every pass. */
const asked = process.env.TRAINYARD_SEEDS;
const isRange = asked?.includes("-") ?? false;
const range = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_none, at) => first + at);

const fired = new Set<string>();
let scenarios = 0;

/** The seeds that were asked for are dealt out among a file's scenarios. */
function seedsOf({ seeds, regressions = [] }: Trial, scenario: number): number[] {
  if (!asked) return [...range(1, seeds), ...regressions];
  const [last = 0, first = 1] = asked.split("-").map(Number).reverse();
  return range(first, last).filter((seed) => (seed - 1) % scenarios === scenario);
}

function passesOf({ passes }: Trial): Trial["passes"] {
  if (!asked) return passes;
  return isRange ? [] : (Object.keys(PASSES) as Trial["passes"]);
}

export function describeUnderFaults(title: string, build: () => Scenario | Promise<Scenario>, trial: Trial): void {
  const number = scenarios++;
  let prepared: Promise<{ scenario: Scenario; clean: Simulated }> | undefined;
  const prepare = () => {
    prepared ??= Promise.resolve(build()).then(async (scenario) => ({ scenario, clean: await simulate(scenario) }));
    return prepared;
  };
  async function mustSurvive(plan: Plan, meta: TaskMeta, seed?: number): Promise<void> {
    const { scenario, clean } = await prepare();
    meta.simulated ??= { seed, runs: 0, faults: 0, cpuMs: 0 };
    const before = process.cpuUsage();
    const faulty = await simulate(scenario, plan);
    const { user, system } = process.cpuUsage(before);
    const faults = faulty.world.logs.map(({ message }) => message).filter((message) => message.startsWith("FAULT"));
    meta.simulated.runs++;
    meta.simulated.faults += faults.length;
    meta.simulated.cpuMs += (user + system) / 1000;
    for (const name of faulty.world.fired) fired.add(name);
    const found = shortfalls(faulty, clean);
    if (found.length > 0) expect.fail([...found, ...faults].join("\n"));
  }

  describe(title, () => {
    it("does its job without faults, and touches only what its functions declare", async () => {
      const { clean } = await prepare();
      expect(clean.world.problems).toEqual([]);
      await trial.check(clean);
    });

    it.for(passesOf(trial))(
      "ends the same when %s each kind of write",
      { timeout: 1_200_000 },
      async (pass, { task }) => {
        for (const targets of writeRounds((await prepare()).clean.world.trace)) {
          const { plan, pending } = aimedPlan(targets, PASSES[pass]);
          await mustSurvive(plan, task.meta);
          expect([...pending]).toEqual([]);
        }
      },
    );

    it.for(Object.entries(trial.coincidences ?? {}))("ends the same when $0", async ([, faults], { task }) => {
      const plans = faults.map((fault) => once(...fault));
      await mustSurvive((site) => plans.map((plan) => plan(site)).find(Boolean), task.meta);
      expect(task.meta.simulated?.faults).toBe(faults.length);
    });

    it.for(seedsOf(trial, number))("ends the same under seed %i", async (seed, { task }) => {
      await mustSurvive(seededPlan(seed, (await prepare()).clean.world.trace), task.meta, seed);
    });
  });
}

/** Call last in a file, so that its scenarios cannot pass by never meeting a fault. */
export function itMetEveryFault({ web, tasks = true }: { web: boolean; tasks?: boolean }): void {
  it.skipIf(isRange)("met every kind of fault", () => {
    const possible = { ...FAULTS, web: web ? FAULTS.web : [], message: tasks ? FAULTS.message : [] };
    const kinds = [...Object.values(possible).flat(), ...THAWS];
    expect(kinds.filter((name) => !fired.has(name))).toEqual([]);
  });
}
