/** An execution as its workflow's steps, kept beside the run's record so that any process can show it. */
import { z } from "zod";
import type { StepReply } from "../shared/define/serve.js";
import { errorBody } from "../shared/errors/index.js";
import { join } from "../shared/locations/index.js";
import type { Objects } from "../shared/ports/objects.js";
import { runPaths } from "../shared/runs/record.js";
import type { Settings } from "../shared/settings/index.js";
import { StoredFormat } from "../shared/stored/index.js";

const span = z.object({
  /** The function that the workflow called. */
  name: z.string(),
  title: z.string(),
  /** Set when the step is a wait for a stage of tasks. */
  stage: z.string().optional(),
  startMs: z.number(),
  endMs: z.number().optional(),
  progress: z.object({ unit: z.string(), done: z.number(), total: z.number().optional() }).optional(),
  /** How many calls or tasks failed for a passing reason, and the last few of those reasons. */
  retries: z.int(),
  reasons: z.array(z.string()),
  /** What the step is held up by just now. */
  waiting: z.string().optional(),
  error: errorBody.optional(),
});
export type Span = z.infer<typeof span>;

const trace = z.object({
  /** The workflow's argument: the request before any of its choices were settled. */
  request: z.record(z.string(), z.unknown()),
  resumed: z.boolean(),
  startMs: z.number(),
  updatedMs: z.number(),
  steps: z.array(span),
});
export type Trace = z.infer<typeof trace>;

export const traces = new StoredFormat("execution trace", 1, trace);

export function tracesFolder(settings: Settings, run: string): string {
  return join(runPaths(settings, run).folder, "traces");
}

const SAVE_EVERY_MS = 300;
const REASONS_KEPT = 5;
const stageFailure = z.object({ error: errorBody });

export class Tracer {
  readonly trace: Trace;
  private location: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private saved: Promise<void> = Promise.resolve();

  constructor(
    private readonly objects: Objects,
    private readonly settings: Settings,
    request: Trace["request"],
  ) {
    this.trace = { request, resumed: false, startMs: Date.now(), updatedMs: Date.now(), steps: [] };
  }

  /** Nothing is stored for an execution that claims no run. */
  belongTo(run: string, resumed: boolean): Promise<void> {
    this.location = join(tracesFolder(this.settings, run), `${this.trace.startMs}.json`);
    this.trace.resumed = resumed;
    return this.save();
  }

  /** A call that polls or retries the step under way is part of that step. */
  called(step: Pick<Span, "name" | "title" | "stage">): void {
    const last = this.trace.steps.at(-1);
    if (last && last.endMs === undefined) {
      if (last.name === step.name) return;
      last.endMs = Date.now();
    }
    this.trace.steps.push({ ...step, startMs: Date.now(), retries: 0, reasons: [] });
    this.change(() => {});
  }

  answered(reply: StepReply): void {
    if (reply.status === 503) this.retried(reply.body.message);
    this.change((step) => {
      // A transient error stands unless a later call does better.
      if (reply.status !== 200) step.error = reply.body;
      else if (reply.body.pending) Object.assign(step, { waiting: reply.body.behind?.reason, error: undefined });
      else step.error = step.stage ? stageFailure.safeParse(reply.body.output).data?.error : undefined;
      if (reply.status === 503 || (reply.status === 200 && reply.body.pending)) return;
      Object.assign(step, { endMs: Date.now(), waiting: undefined });
    });
  }

  retried(reason: string): void {
    this.change((step) => {
      step.retries++;
      step.reasons = [...step.reasons.filter((one) => one !== reason), reason].slice(-REASONS_KEPT);
    });
  }

  progressed({ title, unit, done, total }: { title: string } & NonNullable<Span["progress"]>): void {
    this.change((step) => {
      step.progress = { unit, done, total };
      if (step.stage) step.title = title;
    });
  }

  /** Never rejects: a trace is not worth failing a run for. */
  save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.trace.updatedMs = Date.now();
    const { location } = this;
    if (location)
      this.saved = this.saved
        .then(() => traces.write(this.objects, location, this.trace, { fleeting: true }))
        .catch(() => {});
    return this.saved;
  }

  private change(edit: (step: Span) => void): void {
    const step = this.trace.steps.at(-1);
    if (step) edit(step);
    this.timer ??= setTimeout(() => void this.save(), SAVE_EVERY_MS).unref();
  }
}
