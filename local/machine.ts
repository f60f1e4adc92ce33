import { setTimeout } from "node:timers/promises";
import { functionsFor, pipelines } from "../functions/index.js";
import { checkTasks, LONGEST_REST_MS } from "../functions/runs/check-tasks.js";
import { claim } from "../functions/runs/claim-run.js";
import { runFunctions } from "../functions/runs/index.js";
import type { Context, Service, Step } from "../shared/define/functions.js";
import { type StepReply, serveStep, stepCall } from "../shared/define/serve.js";
import { type ErrorBody, toTrainyardError } from "../shared/errors/index.js";
import type { Json } from "../shared/ports/json.js";
import type { LogEntry, Severity } from "../shared/ports/log.js";
import { recordFailure, taskMessage } from "../shared/runs/stages.js";
import { WorkerBus } from "./adapters/bus.js";
import { LocalExecutions } from "./adapters/executions.js";
import { FolderObjects } from "./adapters/folders/index.js";
import type { RunLog } from "./events.js";
import type { Home } from "./home.js";
import { type LocalPorts, localPorts, workerPool } from "./ports.js";
import { execute, type Host, type HttpCall, type HttpReply } from "./runner/index.js";
import type { WorkerPool } from "./workers/pool.js";
import { builtWorkflow, functionNameIn, workflowEnvironment } from "./workflows.js";

const FUNCTIONS = functionsFor(pipelines);
/** These only move small records about. Running them here lets a repeated command answer without waiting for a worker. */
const LIGHT = pipelines.filter(({ needsNoWorkers }) => needsNoWorkers);
const IN_PROCESS = new Set(
  [...runFunctions(pipelines), ...LIGHT.flatMap(({ functions }) => functions)].map(({ name }) => name),
);
const WATCH_SECONDS = 0.2;

/** Stands in for Google Cloud during one request: it runs the workflow, and carries its calls to the functions. */
export class Machine {
  readonly executions: LocalExecutions;
  private readonly stop = new AbortController();
  private readonly signal: AbortSignal;
  private readonly ports: LocalPorts;
  private readonly pool: WorkerPool;
  private readonly context: Context<Service>;
  private localCall: Promise<unknown> = Promise.resolve();
  private news = new AbortController();
  private behind: string | undefined;
  private lastFailureMs = 0;
  private needsWorkers = true;

  constructor(
    home: Home,
    private readonly log: RunLog,
    signal?: AbortSignal,
  ) {
    this.signal = AbortSignal.any([this.stop.signal, ...(signal ? [signal] : [])]);
    this.ports = localPorts(home, this.signal);
    this.pool = workerPool(home, (notice) => {
      if (notice.type === "log") this.relay(notice.entry);
      else if (notice.type === "progress") log.progress(notice.progress);
      else void bus.publish(notice.task, notice.messages);
    });
    const bus: WorkerBus = new WorkerBus(this.pool, {
      onNews: (news) => {
        if (news === "task-failed") this.lastFailureMs = Date.now();
        this.news.abort();
      },
      onDeadLetter: (message, error) => this.recordDeadLetter(message, error),
    });
    this.executions = new LocalExecutions(home.executions, new FolderObjects(), (...args) => this.launch(...args));
    this.context = { ...this.ports, bus, log, executions: this.executions };
  }

  /** Resolves once another execution has ended. */
  async outlast(execution: string): Promise<void> {
    while ((await this.executions.state(execution)) === "active") await this.pause(WATCH_SECONDS, this.signal);
  }

  private async launch(workflow: string, id: string, argument: Json): Promise<Json> {
    const host: Host = {
      http: (call) => this.call(call),
      sleep: (seconds, reason) => (reason === "retry" ? this.pause(seconds, this.signal) : this.poll(seconds)),
      nowMs: () => Date.now(),
      log: (severity, data) => this.log.write({ severity: severity as Severity, message: "Workflow log", data }),
    };
    // A worker takes as long to start as the claim does, so the two overlap.
    this.needsWorkers = !LIGHT.some(({ name }) => name === workflow);
    if (this.needsWorkers) this.pool.warm(1);
    try {
      const env = workflowEnvironment(workflow, id);
      return (await execute(builtWorkflow(workflow), { argument, env, host, signal: this.signal })).result;
    } finally {
      // The execution counts as ended, and its lease as free, only when nothing of it can write any more.
      await Promise.all([this.pool.close(), this.localCall]);
      await this.ports.http.close();
    }
  }

  private async call({ url, body: text }: HttpCall): Promise<HttpReply> {
    const step = FUNCTIONS.get(functionNameIn(url));
    if (step?.kind !== "step") return { status: 404, headers: {}, body: "" };
    const body = stepCall.parse(JSON.parse(text ?? "null"));
    if (step === checkTasks) this.news = new AbortController();
    else this.log.emit({ type: "step", name: step.name, title: step.title });

    const reply = await this.serve(step, body);
    this.signal.throwIfAborted();
    this.notice(reply);
    return { status: reply.status, headers: { "content-type": "application/json" }, body: JSON.stringify(reply.body) };
  }

  private async serve(step: Step, body: unknown): Promise<StepReply> {
    if (IN_PROCESS.has(step.name)) {
      const reply = serveStep(step, body, this.context);
      this.localCall = reply;
      return reply;
    }
    const result = await this.pool.submit({ name: step.name, body });
    if (result.of === "step") return result.reply;
    if (result.of !== "crash") throw new Error(`${step.name} did not answer as a step`);
    this.log.write({ severity: "WARNING", function: step.name, ...result.error });
    return { status: 503, body: result.error };
  }

  /** A task that will be tried again holds the run up, and the user should see why. */
  private relay(entry: LogEntry): void {
    this.log.write(entry);
    if (entry.stage && entry.kind === "transient")
      this.log.emit({ type: "waiting", reason: `${entry.message}. Trying again` });
  }

  private notice(reply: StepReply): void {
    if (reply.status === 503) this.log.emit({ type: "waiting", reason: `${reply.body.message}. Trying again` });
    if (reply.status !== 200) return;
    const { body } = reply;
    this.behind = body.pending ? body.behind?.execution : undefined;
    if (body.pending && body.behind) this.log.emit({ type: "waiting", reason: body.behind.reason });
    const claimed = body.pending ? undefined : claim.safeParse(body.output).data;
    if (!claimed) return;
    if (claimed.claim === "claimed" && this.needsWorkers) this.pool.warm(2);
    this.log.belongTo(claimed.id);
    this.log.emit({ type: "run", run: claimed.id, resumed: claimed.claim === "claimed" && claimed.resumed });
  }

  /** A polling sleep ends as soon as what it waits for has happened. */
  private async poll(seconds: number): Promise<void> {
    if (this.behind) return this.outlast(this.behind);
    // A failed task rests before its next try, and nothing announces the end of that rest.
    const resting = Date.now() - this.lastFailureMs < LONGEST_REST_MS + 2000;
    await this.pause(resting ? 1 : seconds, AbortSignal.any([this.signal, this.news.signal])).catch(() => {});
    if (this.news.signal.aborted) this.news = new AbortController();
  }

  private pause(seconds: number, signal: AbortSignal): Promise<void> {
    return setTimeout(seconds * 1000, undefined, { signal });
  }

  private async recordDeadLetter(message: Json, error: ErrorBody): Promise<void> {
    this.log.write({ severity: "WARNING", ...error });
    // With no way to record the failure the stage would only time out, so the run stops now with the real cause.
    await recordFailure(this.context, taskMessage.parse(message), error).catch((cause: unknown) =>
      this.stop.abort(toTrainyardError(cause)),
    );
  }
}
