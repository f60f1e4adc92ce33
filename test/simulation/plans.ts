import { hash } from "node:crypto";
import { groupBy } from "../../shared/collections/index.js";
import { FAULTS, type Fault, kindOf, type Moment, type Plan, type Site } from "./faults.js";

/** How many faults a seed gives, on average at most, to each kind of site. */
const RATES: Record<Moment, number> = { write: 0.3, read: 0.03, call: 0.25, message: 1, web: 4, start: 0.6 };
/** A restarted execution replays every call, so with no limit a harsh seed would never let one reach the end. */
const KILLS = 20;
const DELAYS_MS = [1, 30, 2_000, 200_000, 900_000];

/** Faults by a hash of the seed and the site. `trace` is the fault-free run's, and gives rare sites their full share. */
export function seededPlan(seed: number, trace: readonly Site[]): Plan {
  const draw = (...key: string[]): number =>
    Number.parseInt(hash("sha256", [seed, ...key].join("\n")).slice(0, 8), 16) / 2 ** 32;
  const kinds = groupBy(trace, kindOf);
  const writeKinds = [...new Set(trace.filter(({ moment }) => moment === "write").map(kindOf))];
  const intensity = 0.2 + 0.8 * draw("intensity");
  let kills = 0;

  return (site) => {
    const key = [site.invocation, site.operation, site.location.replace(/[0-9a-f]{8}(-[0-9a-f]+){4}/g, "")];
    const pick = <T>(purpose: string, from: readonly T[]): T | undefined =>
      from[Math.floor(draw(purpose, ...key) * from.length)];
    const chance = (RATES[site.moment] * intensity) / (kinds.get(kindOf(site))?.length ?? 2);
    if (draw("whether", ...key) >= chance) return undefined;
    // Each seed leaves out some faults, so that the others are not always hidden behind them.
    const name = pick(
      "which",
      FAULTS[site.moment].filter((one) => draw("allowed", one) < 0.75),
    );
    if (name?.startsWith("execution") && ++kills > KILLS) return undefined;
    const thawKind = pick("thaw", writeKinds);
    const thawRequest = site.request + (pick("run", [0, 1]) ?? 0);
    const thawAfter = (write: Site): boolean => write.request >= thawRequest && kindOf(write) === thawKind;
    return name && { name, ms: pick("delay", DELAYS_MS), thawAfter };
  };
}

/** Fires the first time that each target is reached. `pending` holds those that have not been. */
export function aimedPlan(targets: readonly Site[], fault: Fault): { plan: Plan; pending: Set<string> } {
  const label = (site: Site): string => `request ${site.request}: ${kindOf(site)}`;
  const pending = new Set(targets.map(label));
  return { plan: (site) => (pending.delete(label(site)) ? fault : undefined), pending };
}

/** Every kind of write in a trace, in rounds. A round has at most one for each function in each request. */
export function writeRounds(trace: readonly Site[]): Site[][] {
  const rounds: Site[][] = [];
  const writes = trace.filter(({ moment }) => moment === "write");
  for (const own of groupBy(writes, ({ request, actor }) => `${request} ${actor}`).values()) {
    const distinct = [...groupBy(own, kindOf).values()].flatMap((same) => same.slice(0, 1));
    for (const [round, site] of distinct.entries()) rounds[round] = [...(rounds[round] ?? []), site];
  }
  return rounds;
}

/** Fires once, at the first site of `moment` whose kind matches. */
export function once(moment: Moment, kind: RegExp, fault: Fault): Plan {
  let fired = false;
  return (site) => {
    if (fired || site.moment !== moment || !kind.test(kindOf(site))) return undefined;
    fired = true;
    return fault;
  };
}
