/** BigQuery ML in memory. A job's name can be used once, and its vectors are a fixed projection of the scores. */
import { type Factoriser, type Factors, sql, table } from "../../shared/ports/warehouse.js";
import { gate } from "./gate.js";
import type { Invocation } from "./invocation.js";

const JOB_MS = 100_000;

export type FactorJobs = Map<string, { endMs: number; factors: Factors[] }>;
type Score = { item1: number; item2: number; score: number };

function project(scores: Score[], dimensions: number): Factors[] {
  return scores.map(({ item1, item2, score }) => ({
    item: item1,
    weights: Array.from({ length: dimensions }, (_none, axis) => score * Math.sin((item2 + 1) * (axis + 1) * 100)),
    intercept: 0,
  }));
}

export function factoriserOf(invocation: Invocation): Factoriser {
  const { timeline, tables, purchases, factorJobs: jobs } = invocation.world;
  const { read, write } = gate(invocation, "warehouse");
  return {
    start: (name, scores, dimensions) =>
      write("model", async () => {
        if (jobs.has(name)) return;
        const rows = await tables.rows(sql`SELECT item1, item2, score FROM ${table(scores)} ORDER BY 1, 2`);
        jobs.set(name, { endMs: timeline.nowMs + JOB_MS, factors: project(rows as Score[], dimensions) });
        purchases.push("model");
      }),
    state: (name) =>
      read(() => {
        const job = jobs.get(name);
        if (!job) return "absent";
        return job.endMs > timeline.nowMs ? "running" : "done";
      }),
    async *factors(name) {
      yield* await read(() => jobs.get(name)?.factors ?? []);
    },
  };
}
