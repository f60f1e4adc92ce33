import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { hostname } from "node:os";
import { z } from "zod";
import { TransientError } from "../../shared/errors/index.js";
import { join } from "../../shared/locations/index.js";
import type { ExecutionState, Executions } from "../../shared/ports/executions.js";
import type { Json } from "../../shared/ports/json.js";
import type { Objects } from "../../shared/ports/objects.js";
import { StoredFormat } from "../../shared/stored/index.js";
import { isRunning, startMark } from "./processes.js";

const records = new StoredFormat(
  "execution record",
  1,
  z.object({
    state: z.enum(["active", "succeeded", "failed", "cancelled"]),
    host: z.string(),
    pid: z.int(),
    mark: z.string().optional(),
  }),
);

/** A process on another host, such as another container, cannot be looked up. It is alive while it touches its record. */
const HEARTBEAT_MS = 5_000;
const SILENCE_MS = 60_000;

/** Runs a workflow to its end. `id` is what Google calls the execution id. */
export type Launch = (workflow: string, id: string, argument: Json) => Promise<Json>;

/** This process's own ended executions, for when a full disk kept their records from saying so. */
const unrecorded = new Set<string>();

/**
 * The executions port in this process. An execution's id is the path of its record, so that a command with another
 * state folder can still tell whether the holder of a destination is alive.
 */
export class LocalExecutions implements Executions {
  private readonly results = new Map<string, Promise<Json>>();

  constructor(
    private readonly folder: string,
    private readonly objects: Objects,
    private readonly launch: Launch,
  ) {}

  async start(workflow: string, argument: Json): Promise<string> {
    const id = join(this.folder, `${randomUUID()}.json`);
    const owner = { host: hostname(), pid: process.pid, mark: startMark(process.pid) };
    await records.write(this.objects, id, { state: "active", ...owner });
    const heartbeat = setInterval(() => utimes(id, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS).unref();

    const end = async (state: "succeeded" | "failed" | "cancelled"): Promise<void> => {
      clearInterval(heartbeat);
      await records.write(this.objects, id, { state, ...owner }).catch(() => unrecorded.add(id));
    };
    const result = this.launch(workflow, id, argument).then(
      async (value) => {
        await end("succeeded");
        return value;
      },
      async (error: unknown) => {
        await end(error instanceof Error && error.name === "AbortError" ? "cancelled" : "failed");
        throw error;
      },
    );
    result.catch(() => {});
    this.results.set(`${workflow}/${id}`, result);
    return `${workflow}/${id}`;
  }

  /** The result of an execution that this object started. */
  async result(execution: string): Promise<Json> {
    const result = this.results.get(execution);
    if (!result) throw new Error(`${execution} was not started here`);
    return result;
  }

  state(execution: string): Promise<ExecutionState> {
    return executionState(this.objects, execution);
  }
}

const idOf = (execution: string): string => execution.slice(execution.indexOf("/") + 1);

export function cancelled(): TransientError {
  return new TransientError("cancelled", "The run was cancelled", {
    fix: "Run the same request again, and it goes on from where it stopped.",
  });
}

/** Asks whichever process runs the execution to stop it. */
export function askToCancel(objects: Objects, execution: string): Promise<void> {
  return objects.write(`${idOf(execution)}.cancel`, "");
}

export function isAskedToCancel(id: string): boolean {
  return existsSync(`${id}.cancel`);
}

export async function executionState(objects: Objects, execution: string): Promise<ExecutionState> {
  const id = idOf(execution);
  const info = await objects.stat(id);
  const record = info && (await records.find(objects, id));
  if (!record) return "unknown";
  if (record.state !== "active") return record.state;
  const alive =
    record.host === hostname() ? isRunning(record.pid, record.mark) : Date.now() - info.updatedMs < SILENCE_MS;
  return alive && !unrecorded.has(id) ? "active" : "failed";
}
