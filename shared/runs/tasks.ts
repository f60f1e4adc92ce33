import { randomUUID } from "node:crypto";
import pMap, { pMapIterable } from "p-map";
import { z } from "zod";
import type { Context, Declaration, Service, Task, TaskOutcome } from "../define/functions.js";
import { logFailure } from "../define/serve.js";
import { hasCode } from "../errors/index.js";
import { withFields } from "../ports/log.js";
import { StoredFormat } from "../stored/index.js";
import { Run } from "./run.js";
import { recordFailure, type Stage, stagePaths, stages, type TaskMessage, taskCount, taskMessage } from "./stages.js";

export interface Batch<C, I> {
  stage: string;
  setup: C;
  items: I[];
  /** How many of the stage's tasks may be running at once. */
  lanes: number;
  /** Call once for each finished item, to move the progress bar. */
  tick(): void;
}

export interface TaskSpec<R, C, I, O, S extends Service> extends Declaration<S> {
  request: z.ZodType<R>;
  /** What all of a stage's items have in common. */
  setup: z.ZodType<C>;
  item: z.ZodType<I>;
  output: z.ZodType<O>;
  /** What an item is called, in the plural. */
  unit: string;
  /** Task boundaries follow from this and the items alone. */
  itemsPerTask: number;
  run(batch: Batch<C, I>, run: Run<R>, context: Context<S>): Promise<O>;
}

export interface StageOptions {
  title?: string;
  lanes?: number;
  /** On one machine, where nothing ends a task, the longest may take this long before it is taken for dead. */
  localSeconds?: number;
}

export interface RunTask<C, I, O> extends Task {
  itemsPerTask: number;
  /** Writes a stage's task list. The workflow then waits for the stage by name. */
  plan(run: Run, stage: string, setup: C, items: readonly I[], options?: StageOptions): Promise<void>;
  /** The outputs of a finished stage, in task order, read through their receipts. */
  outputs(run: Run, stage: string): AsyncIterable<O>;
}

const starts = new StoredFormat("task start", 1, z.object({ worker: z.string() }));
const PARALLEL = { concurrency: 16 };

export function defineTask<R, C, I, O, S extends Service = never>(spec: TaskSpec<R, C, I, O, S>): RunTask<C, I, O> {
  const { request, setup: setupSchema, item, unit, itemsPerTask, run: work, ...declaration } = spec;
  const inputs = new StoredFormat("task input", 1, z.object({ setup: setupSchema, items: z.array(item) }));
  const receipts = new StoredFormat("task receipt", 1, z.object({ output: spec.output }));

  async function attempt(message: TaskMessage, context: Context<Service>): Promise<TaskOutcome> {
    const { objects, bus, log } = context;
    const run = await Run.open(message.run, request, context);
    const paths = stagePaths(context.settings, message.run, message.stage);
    const { index } = message;
    const stage = await stages.read(objects, paths.list);
    const next = index + stage.lanes;
    const passOn = async (): Promise<void> => {
      if (next < taskCount(stage)) await bus.publish(spec.name, [{ ...message, index: next, attempt: 1 }]);
    };
    if (await objects.stat(paths.receipt(index))) {
      // The message may have come again because its worker died between the receipt and passing the lane on.
      if (!(await objects.stat(paths.receipt(next)))) await passOn();
      return "skipped";
    }
    const worker = randomUUID();
    // Only this execution reads its markers, and a power cut ends it.
    const first = await starts.create(objects, paths.marker("started", message), { worker }, { fleeting: true });
    if (first.worker !== worker) return "skipped";

    const { setup, items } = await inputs.read(objects, paths.input(index));
    let done = 0;
    const tick = (): void =>
      log.progress({
        activity: message.stage,
        title: stage.title,
        unit,
        total: stage.items,
        part: index,
        done: ++done,
      });
    const output = spec.output.parse(
      await work({ stage: message.stage, setup, items, lanes: stage.lanes, tick }, run, {
        ...context,
        objects: run.context.objects,
      }),
    );
    await receipts.create(objects, paths.receipt(index), { output });
    log.write({ severity: "DEBUG", message: "Task finished" });
    await passOn();
    return "done";
  }

  return {
    ...declaration,
    kind: "task",
    itemsPerTask,
    input: taskMessage,
    reads: [...new Set([...spec.reads, "state" as const])],
    writes: [...new Set([...spec.writes, "scratch" as const])],
    uses: [...spec.uses, "bus"],

    async receive(body, context) {
      const message = taskMessage.parse(body);
      const { stage, index, attempt: tried } = message;
      const log = withFields(context.log, { function: spec.name, run: message.run.id, stage, index, attempt: tried });
      try {
        return await attempt(message, { ...context, log });
      } catch (thrown) {
        if (hasCode(thrown, "superseded")) return "skipped";
        await recordFailure(context, message, logFailure(log, thrown).toJSON());
        return "failed";
      }
    },

    async plan(run, name, setup, items, options = {}) {
      const { objects, settings } = run.context;
      const paths = stagePaths(settings, run.ref, name);
      // A local queue is free, and spare lanes keep every worker busy. In the cloud, a push that finds no instance is
      // turned away, and counts towards its dead letter.
      const { title = spec.title, lanes = settings.stack ? settings.workers : Math.max(64, settings.workers) } =
        options;
      const timeoutSeconds = Math.max(spec.timeoutSeconds, settings.stack ? 0 : (options.localSeconds ?? 0));
      const stage: Stage = { task: spec.name, title, unit, timeoutSeconds, items: items.length, itemsPerTask, lanes };
      const writeInput = (index: number): Promise<void> =>
        inputs.write(objects, paths.input(index), {
          setup,
          items: items.slice(index * itemsPerTask, (index + 1) * itemsPerTask),
        });
      await pMap(Array(taskCount(stage)).keys(), writeInput, PARALLEL);
      await stages.create(objects, paths.list, stage);
    },

    async *outputs(run, name) {
      const { objects, settings } = run.context;
      const paths = stagePaths(settings, run.ref, name);
      const indexes = Array(taskCount(await stages.read(objects, paths.list))).keys();
      yield* pMapIterable(
        indexes,
        async (index) => (await receipts.read(objects, paths.receipt(index))).output,
        PARALLEL,
      );
    },
  };
}
