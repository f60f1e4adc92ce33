import { z } from "zod";
import { pipelinesFor } from "../functions/load.js";
import type { Context } from "../shared/define/functions.js";
import { mapLocations } from "../shared/define/locations.js";
import type { Outcome } from "../shared/define/pipeline.js";
import { parseRequest } from "../shared/define/requests.js";
import { fromWorkflowError } from "../shared/define/serve.js";
import { fromErrorBody } from "../shared/errors/index.js";
import { outcomes, runPaths } from "../shared/runs/record.js";
import { FolderObjects } from "./adapters/folders/index.js";
import { type RunEvent, RunLog } from "./events.js";
import { Home, type HomeOptions, toLocation } from "./home.js";
import { Machine } from "./machine.js";
import { localPorts } from "./ports.js";
import { WorkflowFailure } from "./runner/index.js";
import { sweep } from "./sweep.js";

export interface RunOptions extends HomeOptions {
  /** Where the request's relative paths start. By default, the working folder. */
  cwd?: string;
  /** Stops the run and rejects with the signal's reason. The same request later goes on from there. */
  signal?: AbortSignal;
  /** If it throws, the run stops and rejects with that error. */
  onEvent?(event: RunEvent): void;
  /** Asked before anything optional that needs consent, such as a download. Without it, the answer is no. */
  confirm?(question: string): Promise<boolean>;
}

export type RunResult<O extends Outcome = Outcome> = O & {
  run: string;
  pipeline: string;
  /** True when an earlier run had already made this result, and nothing was done. */
  reused: boolean;
};

/** What a pipeline's workflow returns. `execution` is the one that it found at work on the same run. */
export const ending = z.object({ id: z.string(), claim: z.string().optional(), execution: z.string().optional() });

export async function runRequest(raw: unknown, options: RunOptions = {}): Promise<RunResult> {
  options.signal?.throwIfAborted();
  const home = new Home(options);
  const objects = new FolderObjects();
  // Most events come from a worker's messages, where an error would have no caller to reach.
  const mistake = new AbortController();
  const signal = AbortSignal.any([mistake.signal, ...(options.signal ? [options.signal] : [])]);
  const log = new RunLog(home.settings, (event) => {
    try {
      options.onEvent?.(event);
    } catch (error) {
      mistake.abort(error);
    }
  });
  const named = z.object({ pipeline: z.string() }).safeParse(raw).data?.pipeline;
  const { pipeline, request: parsed } = parseRequest(await pipelinesFor(named), raw);
  let request = mapLocations(pipeline, parsed, (location) => toLocation(location, options.cwd));
  const offer = options.confirm && (await pipeline.offer?.(request, { ...localPorts(home), log }));
  if (offer && (await options.confirm?.(offer.question))) request = { ...request, ...offer.options };

  await home.hideFromGit(objects);
  try {
    for (;;) {
      const machine = new Machine(home, log, signal);
      const execution = await machine.executions.start(pipeline.name, z.json().parse(request));
      const ended = ending.parse(await machine.executions.result(execution));
      if (ended.claim === "joined" && ended.execution) {
        // When the other execution ends, a new one finds its result, or takes over if it broke.
        log.emit({ type: "waiting", reason: `Run ${ended.id} is under way in another process. Waiting for it` });
        await machine.outlast(ended.execution);
        request = { ...request, force: false };
        continue;
      }
      return await resultOf({ objects, settings: home.settings }, pipeline.name, ended);
    }
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof WorkflowFailure ? fromErrorBody(fromWorkflowError(error.payload)) : error;
  } finally {
    // Tidying is never worth failing for, or delaying a stop.
    if (!signal.aborted) await sweep(home, objects).catch(() => {});
  }
}

export async function resultOf(
  { objects, settings }: Pick<Context, "objects" | "settings">,
  pipeline: string,
  { id, claim }: z.infer<typeof ending>,
): Promise<RunResult> {
  const { status, ...rest } = await outcomes.read(objects, runPaths(settings, id).outcome);
  return { run: id, pipeline, status, reused: claim === "reused", ...rest };
}
