/** A whole installation in one process: the real workflows and functions, over simulated storage, messages and time. */
import { functionsFor } from "../../functions/index.js";
import type { Context, DeclaredFunction, Service } from "../../shared/define/functions.js";
import type { Outcome } from "../../shared/define/pipeline.js";
import type { ErrorBody } from "../../shared/errors/index.js";
import type { Json } from "../../shared/ports/json.js";
import type { LogEntry } from "../../shared/ports/log.js";
import { outcomes, runPaths } from "../../shared/runs/record.js";
import { taskMessage } from "../../shared/runs/stages.js";
import type { Settings } from "../../shared/settings/index.js";
import { TOPICS } from "../../shared/settings/stack.js";
import { Execution } from "./execution.js";
import type { FactorJobs } from "./factoriser.js";
import type { Fault, Moment, Plan, Site } from "./faults.js";
import { Freezer } from "./freezer.js";
import { Invariants } from "./invariants.js";
import { type Call, Invocation } from "./invocation.js";
import { MemoryObjects } from "./memory-objects.js";
import { contextOf } from "./ports.js";
import { loadedWorkflow, type Setup, settingsOf } from "./setup.js";
import { Tables } from "./tables.js";
import { Timeline } from "./timeline.js";
import { VertexState } from "./vertex.js";

export { builtWorkflowText } from "./setup.js";

/** Inputs are under /source, and results go under /output. */
export type Request = { pipeline: string } & Record<string, Json>;
export type Ending = { id?: string; reused?: boolean; outcome?: Outcome; error?: ErrorBody };

/** Retries are bounded, so a run can be expected to outlast only so many faults in one piece of work. */
const FAULTS_PER_WORK = 3;
const EXECUTIONS_PER_REQUEST = 40;

export class World {
  readonly timeline = new Timeline();
  readonly freezer = new Freezer(this);
  readonly tables = new Tables();
  readonly vertex = new VertexState();
  readonly factorJobs: FactorJobs = new Map();
  readonly settings: Settings;
  readonly output: string;
  readonly objects: MemoryObjects;
  readonly functions: Map<string, DeclaredFunction>;
  readonly executions = new Map<string, Execution>();
  readonly attempts = new Map<string, number>();
  /** Every chance for a fault, and apart from that, the writes that took effect. */
  readonly trace: Site[] = [];
  readonly writes: Site[] = [];
  /** What the services have been asked to make, each of which costs money. */
  readonly purchases: string[] = [];
  readonly fired: string[] = [];
  readonly problems: string[] = [];
  readonly logs: LogEntry[] = [];
  readonly announcements: Json[] = [];
  request = -1;
  private readonly invariants: Invariants;
  private readonly charged = new Map<string, number>();

  constructor(
    readonly setup: Setup,
    public plan: Plan = () => undefined,
  ) {
    this.objects = new (setup.store ?? MemoryObjects)(() => this.timeline.nowMs);
    this.functions = functionsFor(setup.pipelines);
    this.settings = settingsOf(setup);
    this.output = setup.stack ? "gs://output" : "/output";
    this.invariants = new Invariants(this.objects, this.output);
  }

  /** Runs a request to its end, starting it again whenever its execution is killed. */
  async run(request: Request): Promise<Ending> {
    this.request++;
    const started: Execution[] = [];
    while (started.length < EXECUTIONS_PER_REQUEST) {
      const round = [this.start(request.pipeline, request)];
      const site = { actor: request.pipeline, invocation: round[0]?.name ?? "", operation: "start", location: "" };
      const twin = this.fault({ moment: "start", request: this.request, ...site }, `start ${this.request}`);
      if (twin) round.push(this.start(request.pipeline, request, twin.ms));
      started.push(...round);
      await this.timeline.runUntil(() => this.isIdle());

      const failed = round.find(({ error }) => error);
      if (failed) return { error: failed.error };
      if (round.some(({ state }) => state === "cancelled")) continue;
      const results = round.map(({ result }) => result as { id: string; claim?: string });
      const ended = results.find(({ claim }) => claim !== "joined");
      if (!ended) continue;
      const outcome = await outcomes.read(this.objects, runPaths(this.settings, ended.id).outcome);
      return { id: ended.id, reused: ended.claim === "reused", outcome };
    }
    throw new Error("The request never came to an end");
  }

  /** Lets every late message arrive and every frozen attempt go on. */
  async settle(): Promise<void> {
    do await this.timeline.runUntil(() => false);
    while (this.freezer.thawAfter());
  }

  start(workflow: string, argument: Json, delayMs = 0): Execution {
    const execution = new Execution(this, workflow, `execution-${this.executions.size + 1}`);
    this.executions.set(execution.name, execution);
    const loaded = this.setup.workflows?.[workflow] ?? loadedWorkflow(workflow);
    this.timeline.spawn(delayMs, (actor) => execution.run(actor, loaded, argument));
    return execution;
  }

  kill(name: string): void {
    const execution = this.executions.get(name);
    if (execution?.state === "active") execution.state = "cancelled";
  }

  isIdle(): boolean {
    return [...this.executions.values()].every(({ state }) => state !== "active");
  }

  invoke(delayMs: number, call: Call, body: (context: Context<Service>, isGone: () => boolean) => Promise<void>): void {
    this.timeline.spawn(delayMs, async (actor) => {
      const invocation = new Invocation(this, actor, call);
      await body(contextOf(invocation), () => invocation.gone);
      invocation.gone = true;
    });
  }

  publish(topic: string, messages: readonly Json[]): void {
    if (topic === TOPICS.events) return void this.announcements.push(...messages);
    const declared = this.functions.get(topic);
    if (declared?.kind !== "task") return void this.problems.push(`There is no topic ${topic}`);
    for (const message of messages) {
      const { run, stage, index } = taskMessage.parse(message);
      const call = { declared, execution: run.execution, work: [run.execution, stage, index].join(" ") };
      const deliver = (delayMs: number): void =>
        this.invoke(delayMs, call, async (context) => {
          // A message that is not acknowledged comes again.
          await declared.receive(message, context).catch(() => deliver(10_000));
        });
      const site = {
        actor: topic,
        invocation: this.nameAttempt(`message ${call.work}`),
        operation: "deliver",
        location: stage,
      };
      const fault = this.fault({ moment: "message", request: this.request, ...site }, call.work);
      if (fault?.name !== "message lost") deliver(50 + (fault?.ms ?? 0));
      if (fault?.name === "message duplicated") deliver(50);
    }
  }

  nameAttempt(work: string): string {
    this.attempts.set(work, (this.attempts.get(work) ?? 0) + 1);
    return `${work} #${this.attempts.get(work)}`;
  }

  fault<M extends Moment>(site: Site<M>, work: string): Fault<M> | undefined {
    this.trace.push(site);
    const account = site.moment === "web" ? site.location : work;
    const charged = this.charged.get(account) ?? 0;
    const fault = charged < FAULTS_PER_WORK ? this.plan(site) : undefined;
    if (!fault || (fault.name === "conditional write sent twice" && !site.operation.endsWith("-if"))) return undefined;
    this.charged.set(account, charged + 1);
    this.fired.push(fault.name);
    this.logs.push({
      severity: "DEBUG",
      message: `FAULT ${fault.name}: ${site.invocation} ${site.operation} ${site.location}`,
    });
    return fault as Fault<M>;
  }

  async afterWrite(site: Site): Promise<void> {
    this.writes.push(site);
    const rewritten = this.invariants.ofWrite(site.location);
    if (rewritten) this.problems.push(`${rewritten}, by ${site.invocation}`);
    if (!site.location.startsWith(`${this.output}/`)) return;
    const { value: broken } = await this.invariants.broken().next();
    if (broken) this.problems.push(`${broken}, after ${site.invocation} did ${site.operation} ${site.location}`);
  }
}
