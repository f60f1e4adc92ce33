import type { z } from "zod";
import type { Ports } from "../ports/index.js";
import type { Json } from "../ports/json.js";
import type { Settings } from "../settings/index.js";

/**
 * `source` is whatever a request may name as input, `output` is wherever it may send results, and `tables` are the
 * warehouse's scratch tables. The rest are parts of those: `sourceFiles` leaves out the user's datasets, `inbox` is the
 * one source that is the stack's own, and `outbox` the one output.
 */
export type Place = "source" | "sourceFiles" | "inbox" | "state" | "scratch" | "output" | "outbox" | "tables";

/** The ports that a function has only if it declares them. */
export type Service = "bus" | "warehouse" | "executions" | "http" | "vertex" | "containers" | "builds" | "engines";

export type Context<S extends Service = never> = Pick<Ports, "objects" | "log" | "clock" | S> & { settings: Settings };

/** What a platform needs to know to host a function and grant it access. Writing a place includes reading it. */
export interface Declaration<S extends Service = Service> {
  name: string;
  /** What the function is doing, for people: "Reading the catalog". */
  title: string;
  memoryMiB: number;
  timeoutSeconds: number;
  reads: readonly Place[];
  writes: readonly Place[];
  uses: readonly S[];
  /** With the bus: the events topic, or the topic of any task. A task may always publish to its own. */
  publishes?: ReadonlyArray<"events" | "tasks">;
  /** With executions: whether it starts them, and does not only look at them. */
  startsExecutions?: boolean;
  /** With containers: whether it pushes images, and does not only look at them. */
  pushesImages?: boolean;
}

/** A step's way to say "not yet": the workflow waits, then calls it again with the cursor. */
export class Pending {
  constructor(
    readonly cursor: Json = null,
    /** Set when the wait is for another execution to end. */
    readonly behind?: { execution: string; reason: string },
  ) {}
}

/** A function that the workflow calls over HTTP. */
export interface Step<I = unknown, O = unknown> extends Declaration {
  kind: "step";
  input: z.ZodType<I>;
  output: z.ZodType<O>;
  run(input: I, context: Context<Service>, cursor: unknown): Promise<O | Pending>;
}

export type TaskOutcome = "done" | "failed" | "skipped";

/** A function that a message on the bus starts. It records its own failures, and so seldom throws. */
export interface Task extends Declaration {
  kind: "task";
  input: z.ZodType;
  output: z.ZodType;
  receive(message: unknown, context: Context<Service>): Promise<TaskOutcome>;
}

/** An object that has been written to the inbox. */
export interface Upload {
  uri: string;
  generation: string;
}

interface Occasions {
  /** An upload to the inbox bucket. */
  upload: Upload;
  /** A message on the requests topic. Its `bytes` may not be in UTF-8. */
  request: { id: string; text: string; bytes?: Buffer };
  /** The stack's own timer, every few minutes. */
  tick: null;
}

/** A function that something outside a run starts. If it throws a TransientError, the event is delivered again. */
export interface Handler<T extends keyof Occasions = keyof Occasions> extends Declaration {
  kind: "handler";
  trigger: T;
  handle(occasion: Occasions[T], context: Context<Service>): Promise<void>;
}

/** A function that users call over HTTP, with its input as the body and its output as the reply. */
export interface Endpoint<I = unknown, O = unknown> extends Declaration {
  kind: "endpoint";
  input: z.ZodType<I>;
  output: z.ZodType<O>;
  /** Finds the input in a call that says more than its body does. */
  inputOf?(call: { method: string; path: string; body: unknown }): unknown;
  /** HTTP statuses by error code, where the usual one for the error's kind would mislead. */
  statuses?: Record<string, 404 | 405>;
  run(input: I, context: Context<Service>): Promise<O>;
}

export type DeclaredFunction = Step | Task | Endpoint | Handler<"upload"> | Handler<"request"> | Handler<"tick">;

export function defineHandler<T extends keyof Occasions, S extends Service = never>(
  spec: Declaration<S> & { trigger: T; handle(occasion: Occasions[T], context: Context<S>): Promise<void> },
): Handler<T> {
  return { ...spec, kind: "handler" };
}

export function defineEndpoint<I, O, S extends Service = never>(
  spec: Declaration<S> &
    Pick<Endpoint<I, O>, "input" | "output" | "inputOf" | "statuses"> & {
      run(input: I, context: Context<S>): Promise<O>;
    },
): Endpoint<I, O> {
  return { ...spec, kind: "endpoint" };
}

export interface StepSpec<I, O, S extends Service> extends Declaration<S> {
  input: z.ZodType<I>;
  output: z.ZodType<O>;
  run(input: I, context: Context<S>, cursor: unknown): Promise<O | Pending>;
}

export function defineStep<I, O, S extends Service = never>(spec: StepSpec<I, O, S>): Step<I, O> {
  return { ...spec, kind: "step" };
}
