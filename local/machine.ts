import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import { functionsFor } from "../functions/hosting.js";
import { pipelinesFor } from "../functions/load.js";
import { checkTasks, LONGEST_REST_MS } from "../functions/runs/check-tasks.js";
import { claim } from "../functions/runs/claim-run.js";
import { finishRun } from "../functions/runs/finish-run.js";
import { runFunctions } from "../functions/runs/index.js";
import type { Context, DeclaredFunction, Service, Step } from "../shared/define/functions.js";
import { type StepReply, serveStep, stepCall } from "../shared/define/serve.js";
import { type ErrorBody, toTrainyardError } from "../shared/errors/index.js";
import type { Executions } from "../shared/ports/executions.js";
import type { Json } from "../shared/ports/json.js";
import type { Log, LogEntry, Severity } from "../shared/ports/log.js";
import type { Objects } from "../shared/ports/objects.js";
import { recordFailure, stageRef, taskMessage } from "../shared/runs/stages.js";
import { WorkerBus } from "./adapters/bus.js";
import { cancelled, isAskedToCancel, LocalExecutions } from "./adapters/executions.js";
import { FolderObjects } from "./adapters/folders/index.js";
import type { RunLog } from "./events.js";
import type { Home } from "./home.js";
import { type LocalPorts, localPorts, workerPool } from "./ports.js";
import { execute, type Host, type HttpCall, type HttpReply } from "./runner/index.js";
import { Tracer } from "./trace.js";
import type { WorkerPool, Workers } from "./workers/pool.js";
import type { Notice } from "./workers/protocol.js";
import { builtWorkflow, functionNameIn, workflowEnvironment } from "./workflows.js";

/** These only move small records about. Running them here lets a repeated command answer without waiting for a worker. */
const IN_PROCESS = new Set(runFunctions([]).map(({ name }) => name));
const WATCH_SECONDS = 0.2;

/** What the dev server's executions have in common. A command's one execution does without. */
export interface Surroundings {
  pool: WorkerPool;
  /** Where the executions that a function starts are run. */
  executions: Executions;
  onAnnouncement(message: Json): Promise<void>;
  /** Set for a workflow that only watches the inbox: how it sees files, and the longest that it may look away. */
  watching?: { objects: Objects; everySeconds: number };
}

/** Stands in for Google Cloud during one request: it runs the workflow, and carries its calls to the functions. */
export class Machine {
  readonly executions: LocalExecutions;
  private readonly stop = new AbortController();
  private readonly signal: AbortSignal;
  private readonly ports: LocalPorts;
  private readonly pool: Workers;
  private readonly context: Context<Service>;
  /** There once the execution has started. */
  tracer: Tracer | undefined;
  private localCall: Promise<unknown> = Promise.resolve();
  private news = new AbortController();
  private behind: string | undefined;
  private lastFailureMs = 0;
  private needsWorkers = true;
  private functions = new Map<string, DeclaredFunction>();

  constructor(
    private readonly home: Home,
    private readonly log: RunLog,
    signal?: AbortSignal,
    private readonly around?: Surroundings,
  ) {
    this.signal = AbortSignal.any([this.stop.signal, ...(signal ? [signal] : [])]);
    this.ports = localPorts(home, this.signal);
    const traced: Log = {
      write: (entry) => log.write(entry),
      progress: (progress) => this.tracer?.progressed(log.progress(progress)),
    };
    const onNotice = (notice: Notice): void => {
      if (notice.type === "log") this.relay(notice.entry);
      else if (notice.type === "progress") traced.progress(notice.progress);
      else void bus.publish(notice.task, notice.messages);
    };
    this.pool = around ? around.pool.share(onNotice) : workerPool(home, onNotice);
    const bus: WorkerBus = new WorkerBus(this.pool, {
      onNews: (news) => {
        if (news === "task-failed") this.lastFailureMs = Date.now();
        this.news.abort();
      },
      onDeadLetter: (message, error) => this.recordDeadLetter(message, error),
      onAnnouncement: around?.onAnnouncement,
    });
    this.executions = new LocalExecutions(home.executions, new FolderObjects(), (...args) => this.launch(...args));
    const objects = around?.watching?.objects ?? this.ports.objects;
    this.context = { ...this.ports, objects, bus, log: traced, executions: around?.executions ?? this.executions };
  }

  /** Resolves once another execution has ended. */
  async outlast(execution: string): Promise<void> {
    while ((await this.executions.state(execution)) === "active") await this.pause(WATCH_SECONDS, this.signal);
  }

  private async launch(workflow: string, id: string, argument: Json): Promise<Json> {
    const hosted = await pipelinesFor(workflow);
    this.functions = functionsFor(hosted);
    const isLight = hosted.some(({ name, needsNoWorkers }) => name === workflow && needsNoWorkers);
    const host: Host = {
      http: (call) => this.call(call),
      sleep: (seconds, reason) => (reason === "retry" ? this.pause(seconds, this.signal) : this.poll(seconds)),
      nowMs: () => Date.now(),
      log: (severity, data) => this.log.write({ severity: severity as Severity, message: "Workflow log", data }),
    };
    this.tracer = new Tracer(new FolderObjects(), this.home.settings, z.looseObject({}).parse(argument));
    const listening = setInterval(() => isAskedToCancel(id) && this.stop.abort(cancelled()), WATCH_SECONDS * 1000);
    // A server must go on answering, so it keeps even light work out of its own process.
    this.needsWorkers = this.around ? !this.around.watching : !isLight;
    // A worker takes as long to start as the claim does, so the two overlap.
    if (this.needsWorkers) this.pool.warm(1);
    try {
      const env = workflowEnvironment(workflow, id);
      return (await execute(builtWorkflow(workflow), { argument, env, host, signal: this.signal })).result;
    } finally {
      clearInterval(listening);
      // The execution counts as ended, and its lease as free, only when nothing of it can write any more.
      await Promise.all([this.pool.close(), this.localCall, this.tracer.save()]);
      await this.ports.http.close();
    }
  }

  private async call({ url, body: text }: HttpCall): Promise<HttpReply> {
    const step = this.functions.get(functionNameIn(url));
    if (step?.kind !== "step") return { status: 404, headers: {}, body: "" };
    const body = stepCall.parse(JSON.parse(text ?? "null"));
    if (step === checkTasks) this.news = new AbortController();
    else this.log.emit({ type: "step", name: step.name, title: step.title });
    const stage = step === checkTasks ? stageRef.parse(body.input).stage : undefined;
    this.tracer?.called({ name: step.name, title: step.title, stage });
    // Whoever sees that a run has ended should find its steps there too.
    if (step === finishRun) await this.tracer?.save();

    const reply = await this.serve(step, body);
    this.signal.throwIfAborted();
    this.tracer?.answered(reply);
    await this.notice(reply);
    return { status: reply.status, headers: { "content-type": "application/json" }, body: JSON.stringify(reply.body) };
  }

  private async serve(step: Step, body: unknown): Promise<StepReply> {
    if (IN_PROCESS.has(step.name) || !this.needsWorkers) {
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
    if (!entry.stage || entry.kind !== "transient") return;
    this.tracer?.retried(entry.message);
    this.log.emit({ type: "waiting", reason: `${entry.message}. Trying again` });
  }

  private async notice(reply: StepReply): Promise<void> {
    if (reply.status === 503) this.log.emit({ type: "waiting", reason: `${reply.body.message}. Trying again` });
    if (reply.status !== 200) return;
    const { body } = reply;
    this.behind = body.pending ? body.behind?.execution : undefined;
    if (body.pending && body.behind) this.log.emit({ type: "waiting", reason: body.behind.reason });
    const claimed = body.pending ? undefined : claim.safeParse(body.output).data;
    if (!claimed) return;
    if (claimed.claim === "claimed") {
      if (this.needsWorkers) this.pool.warm(2);
      await this.tracer?.belongTo(claimed.id, claimed.resumed);
    }
    this.log.belongTo(claimed.id);
    this.log.emit({ type: "run", run: claimed.id, resumed: claimed.claim === "claimed" && claimed.resumed });
  }

  /** A polling sleep ends as soon as what it waits for has happened. */
  private async poll(seconds: number): Promise<void> {
    if (this.behind) return this.outlast(this.behind);
    // A failed task rests before its next try, and nothing announces the end of that rest.
    const resting = Date.now() - this.lastFailureMs < LONGEST_REST_MS + 2000;
    const longest = resting ? 1 : (this.around?.watching?.everySeconds ?? seconds);
    await this.pause(Math.min(seconds, longest), AbortSignal.any([this.signal, this.news.signal])).catch(() => {});
    if (this.news.signal.aborted) this.news = new AbortController();
  }

  private pause(seconds: number, signal: AbortSignal): Promise<void> {
    return setTimeout(seconds * 1000, undefined, { signal });
  }

  private async recordDeadLetter(message: Json, error: ErrorBody): Promise<void> {
    this.log.write({ severity: "WARNING", ...error });
    if (error.kind === "transient") this.tracer?.retried(error.message);
    // With no way to record the failure the stage would only time out, so the run stops now with the real cause.
    await recordFailure(this.context, taskMessage.parse(message), error).catch((cause: unknown) =>
      this.stop.abort(toTrainyardError(cause)),
    );
  }
}
