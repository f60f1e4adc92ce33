import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { hasCode, TransientError } from "../../errors/index.js";
import { type Api, pathOf, persisting } from "./api.js";
import { errorProto, explainJob } from "./failures.js";
import type { Statement, TableReference } from "./statement.js";

export interface JobReference {
  projectId: string;
  jobId: string;
  /** Outside the US and EU multi-regions, a job cannot be found without it. */
  location: string | undefined;
}

export interface JobPlan {
  /** Completes "Cannot ...". */
  action: string;
  /** Left out, BigQuery takes it from the tables. */
  location: string | undefined;
  /** For the `trainyard` label, by which the bill can be broken down. */
  purpose: "load" | "create" | "query" | "source" | "model";
}

export interface JobRequest {
  jobReference: JobReference;
  configuration: object;
}

/** A table is replaced in one step, and only if the job succeeds. */
export const REPLACE = { createDisposition: "CREATE_IF_NEEDED", writeDisposition: "WRITE_TRUNCATE" } as const;
export const JOB_TRIES = 3;
/** No function lives longer, so a job that does has nobody waiting for it. */
const JOB_TIMEOUT_MS = 3_600_000;
const POLL_MS = { first: 50, longest: 2000 };

export const job = z.object({
  jobReference: z.object({ location: z.string().optional() }),
  status: z.object({ state: z.string(), errorResult: errorProto.optional() }),
});

/** A failed job keeps its id for ever, so every job gets a new one. Only a repeated insert shares it. */
export function newJob(api: Api, { location, purpose }: JobPlan, configuration: object): JobRequest {
  return {
    jobReference: { projectId: api.project, jobId: `trainyard_${purpose}_${randomUUID()}`, location },
    configuration: { ...configuration, labels: { trainyard: purpose }, jobTimeoutMs: String(JOB_TIMEOUT_MS) },
  };
}

/** Runs a query to its successful end. */
export async function runQuery(
  api: Api,
  plan: JobPlan,
  statement: Statement,
  destinationTable?: TableReference,
): Promise<JobReference> {
  const query = destinationTable ? { ...statement, ...REPLACE, destinationTable } : statement;
  return runJob(api, plan, JOB_TRIES, async () => {
    const request = newJob(api, plan, { query });
    return { reference: request.jobReference, reply: await insert(api, plan, request) };
  });
}

/** `reply` is the job as BigQuery described it, unless that reply was lost. */
export interface Started {
  reference: JobReference;
  reply: unknown;
}

/** Starts another job only when the last has ended, and for a passing reason: one that is out of sight may yet run. */
export async function runJob(
  api: Api,
  plan: JobPlan,
  tries: number,
  start: () => Promise<Started>,
): Promise<JobReference> {
  for (let attempt = 1; ; attempt++) {
    const { reference, reply } = await start();
    const { jobReference, status } = await waitFor(api, plan, reference, reply);
    if (!status.errorResult) return { ...reference, location: jobReference.location };
    const error = explainJob(status.errorResult, `${plan.action} (job ${reference.jobId})`);
    if (!(error instanceof TransientError) || attempt >= tries) throw error;
    await sleep(500 * attempt);
  }
}

export async function insert(api: Api, { action }: JobPlan, request: JobRequest): Promise<unknown> {
  const path = pathOf(api.project, "jobs");
  const headers = { "Content-Type": "application/json" };
  try {
    const body = JSON.stringify(request);
    return (await persisting(action, () => api.send({ method: "POST", path, headers, body }))).body;
  } catch (error) {
    // The id is ours alone, so an earlier try got through.
    if (hasCode(error, "already-exists")) return undefined;
    throw error;
  }
}

async function waitFor(
  api: Api,
  { action }: JobPlan,
  { projectId, jobId, location }: JobReference,
  reply: unknown,
): Promise<z.infer<typeof job>> {
  const path = pathOf(projectId, "jobs", jobId);
  let seen = job.safeParse(reply).data;
  for (let pauseMs = POLL_MS.first; seen?.status.state !== "DONE"; pauseMs = Math.min(pauseMs * 1.5, POLL_MS.longest)) {
    if (seen) await sleep(pauseMs);
    seen = await api.json({ action, path, query: locatedAt(seen?.jobReference.location ?? location) }, job);
  }
  return seen;
}

export function locatedAt(location: string | undefined): Record<string, string> {
  return location ? { location } : {};
}
