import { setTimeout } from "node:timers/promises";
import { pipelines } from "../../functions/index.js";
import { workflowArgument } from "../../functions/runs/start-run.js";
import { mapLocations } from "../../shared/define/locations.js";
import { normaliseKeys } from "../../shared/define/options.js";
import { findPipeline } from "../../shared/define/requests.js";
import { fromWorkflowError } from "../../shared/define/serve.js";
import { fromErrorBody, InputError, TransientError } from "../../shared/errors/index.js";
import { hasScheme } from "../../shared/locations/index.js";
import type { Json } from "../../shared/ports/json.js";
import { siteOfStack } from "../../shared/settings/site.js";
import { shellWord } from "../../shared/summary/index.js";
import { ending, type RunOptions, type RunResult, resultOf } from "../run.js";
import { type CloudOptions, type Deployed, withStack } from "./stack.js";
import { Watch } from "./watch.js";

/** The signal stops only the following. The run goes on until it ends or is cancelled. */
export type CloudRunOptions = CloudOptions & Pick<RunOptions, "signal" | "onEvent">;

const FIRST_POLL_MS = 500;
const LONGEST_POLL_MS = 5000;

export function submitRequest(raw: Record<string, unknown>, options: CloudRunOptions = {}): Promise<RunResult> {
  return withStack(options, (deployed) => submit(deployed, raw, options));
}

export async function submit(
  deployed: Deployed,
  raw: Record<string, unknown>,
  options: CloudRunOptions,
): Promise<RunResult> {
  const { stack, executions } = deployed;
  const hosted = pipelines.filter(({ name }) => stack.pipelines.includes(name));
  refuseLocalInputs(raw, deployed);
  const { pipeline, argument } = workflowArgument(hosted, raw, {}, siteOfStack(stack));
  let ended = ending.parse(await follow(deployed, await executions.start(pipeline, argument), options));
  options.onEvent?.({ type: "run", run: ended.id, resumed: false });
  // The same run was under way already, so that is the execution to follow.
  while (ended.execution) ended = ending.parse(await follow(deployed, ended.execution, options));
  return resultOf(deployed, pipeline, ended);
}

function refuseLocalInputs(raw: Record<string, unknown>, { stack }: Deployed): void {
  const pipeline = findPipeline(pipelines, raw.pipeline);
  mapLocations(pipeline, normaliseKeys(raw), (location, { name, writes }) => {
    if (hasScheme(location) || writes || name === pipeline.outputOption) return location;
    throw new InputError("local-input", `The cloud cannot read ${location}, which is a path on this machine`, {
      fix: `Upload it with "gcloud storage cp -r ${shellWord(location)} gs://${stack.buckets.inbox}/data/", and give its gs:// location.`,
    });
  });
}

async function follow(
  deployed: Deployed,
  execution: string,
  { signal, onEvent = () => {} }: CloudRunOptions,
): Promise<Json> {
  const watch = new Watch(deployed, execution, onEvent);
  for (let pauseMs = FIRST_POLL_MS; ; pauseMs = Math.min(pauseMs * 1.5, LONGEST_POLL_MS)) {
    await setTimeout(pauseMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
    let ended: Awaited<ReturnType<Deployed["executions"]["ending"]>>;
    try {
      ended = await deployed.executions.ending(execution);
      await watch.look();
    } catch (error) {
      // This machine's connection may come and go during a long run, which is none the worse for it.
      if (!(error instanceof TransientError)) throw error;
      onEvent({ type: "waiting", reason: `${error.message}. Trying again` });
    }
    if (ended && "result" in ended) return ended.result;
    if (ended) throw fromErrorBody(fromWorkflowError(ended.error));
  }
}
