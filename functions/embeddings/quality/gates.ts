import type { Gate, Version } from "../../../shared/registry/index.js";
import { shellWord } from "../../../shared/summary/index.js";
import { counted, formatPercent } from "../../../shared/text/index.js";
import type { Statistics } from "../export/statistics.js";
import type { LoadCheck } from "../load-check/protocol.js";
import { type HeldOutMetrics, heldOutMetrics, versionMetrics } from "../outcome.js";
import type { EmbeddingsRequest } from "../request.js";
import { judgeLift, type Verdict } from "./lift.js";
import { driftGate, schemaGate } from "./validate.js";

export interface Evidence {
  statistics: Statistics;
  heldOut?: HeldOutMetrics | undefined;
  /** Missing when the vectors were unfit to be indexed. */
  check?: LoadCheck | undefined;
}

export function formatLatency(seconds: number): string {
  return `${Number((seconds * 1000).toPrecision(2))} ms`;
}

/** Every gate. `current` is the version that this one would replace. */
export function judge(
  { statistics, heldOut, check }: Evidence,
  current: Pick<Version, "version" | "pipeline" | "metrics"> | undefined,
  request: EmbeddingsRequest,
): Verdict {
  const comparable = current?.pipeline === request.pipeline ? current : undefined;
  const version = comparable?.version ?? "";
  const before = versionMetrics.safeParse(comparable?.metrics).data;
  const liftBefore = heldOutMetrics.safeParse(comparable?.metrics).data;
  const lift = check ? judgeLift(heldOut, liftBefore && { ...liftBefore, version }, request) : undefined;
  const unmeasured = `${version} held no item out, so nothing shows whether this version is as good.`;
  const schema = schemaGate(statistics, request);
  const zeros = `${counted(statistics.zeroVectors, "item has", "items have")} a vector of zeros, and no matches.`;
  return {
    gates: [
      schema,
      ...(before ? [driftGate(statistics.items, { version, items: before.items }, request.maxItemDrift)] : []),
      ...(check ? indexGates(check, request) : []),
      ...(lift?.gates ?? []),
    ],
    warnings: [
      ...(schema.passed && statistics.zeroVectors > 0 ? [zeros] : []),
      ...(before && !liftBefore ? [unmeasured] : []),
      ...(lift?.warnings ?? []),
    ],
  };
}

/** What the owner of a refused version can do about it. `out` is the run's --out. */
export function waysForward({ version, gates }: Pick<Version, "version" | "gates">, out: string): string[] {
  const failed = gates.flatMap(({ name, passed }) => (passed ? [] : name));
  if (failed.length === 0) return [];
  if (!gates.some(({ name, passed }) => name === "load" && passed)) {
    return [`${version} cannot be served. To build it again, add --force, or try another --method.`];
  }
  return [
    ...(failed.includes("latency") ? ["A busy machine slows queries. To time them again, add --force."] : []),
    `To serve ${version} all the same, and judge later versions by it: trainyard models promote ${shellWord(out)} ${version} --force`,
  ];
}

function indexGates(check: LoadCheck, { evalMinRecall, evalMaxLatency }: EmbeddingsRequest): Gate[] {
  if ("failure" in check) {
    return [
      { name: "load", passed: false, detail: `A fresh process could not serve from its files: ${check.failure}` },
    ];
  }
  const { recall, latency, index } = check.metrics;
  const found = index === "exact" ? "Search is exact, so it finds" : "The index finds";
  return [
    {
      name: "load",
      passed: true,
      detail: `A fresh process opened its files, and answered ${counted(check.answered, "query", "queries")} rightly.`,
    },
    {
      name: "recall",
      passed: recall >= evalMinRecall,
      detail: `${found} ${formatPercent(recall)} of the 20 nearest items, and --eval-min-recall asks for ${formatPercent(evalMinRecall)}.`,
    },
    {
      name: "latency",
      passed: latency <= evalMaxLatency,
      detail: `A query takes ${formatLatency(latency)}, and --eval-max-latency allows ${formatLatency(evalMaxLatency)}.`,
    },
  ];
}
