import { expect } from "vitest";
import { parse, stringify } from "yaml";
import { loadWorkflow } from "../../../local/runner/index.js";
import type { Step, Task } from "../../../shared/define/functions.js";
import { type RunRecord, runPaths, runRecords } from "../../../shared/runs/record.js";
import type { Plan } from "../faults.js";
import { once } from "../plans.js";
import { builtWorkflowText } from "../setup.js";
import { type Scenario, worldOf } from "../simulate.js";
import type { Request, World } from "../world.js";
import { toy } from "./pipeline.js";

/** A real workflow, with the toy's steps in place of the pipeline's own. */
function toyWorkflow() {
  const job = "${job}";
  const steps = [
    { read: { call: "run_step", args: { job, name: "toy-read" } } },
    { spell: { call: "await_tasks", args: { job, stage: "words" } } },
    { publish: { call: "run_step", args: { job, name: "toy-publish" } } },
  ];
  const routines = { ...parse(builtWorkflowText("images")), images: { params: ["job"], steps } };
  return loadWorkflow(stringify(routines, { lineWidth: 0 }), "toy");
}

export const OUT = "/output/toy";
export const A: Request = { pipeline: "toy", source: "/source/a", out: OUT };
export const B: Request = { pipeline: "toy", source: "/source/b", out: OUT, suffix: "!" };

export const toyScenario: Scenario = {
  pipelines: [toy],
  workflows: { toy: toyWorkflow() },
  objects: { "/source/a": "ant bee cat dog eel", "/source/b": "cat dog fox", [`${OUT}/words/mine.txt`]: "the user's" },
  requests: [A, B],
};

export function toyWorld(plan?: Plan, objects: Scenario["objects"] = {}): Promise<World> {
  return worldOf({ ...toyScenario, objects: { ...toyScenario.objects, ...objects } }, plan);
}

/** The toy scenario, with one of its functions altered. */
export function toyWith(name: string, change: Partial<Step> | Partial<Task>): Scenario {
  const functions = toy.functions.map((one) => (one.name === name ? ({ ...one, ...change } as typeof one) : one));
  return { ...toyScenario, pipelines: [{ ...toy, functions }] };
}

/** Starts a request, and cancels its execution straight after the first write that matches. */
export async function interrupt(world: World, request: Request, after: RegExp): Promise<void> {
  world.plan = once("write", after, { name: "execution and worker die" });
  const execution = world.start(request.pipeline, request);
  await world.timeline.runUntil(() => world.isIdle());
  expect(execution.state).toBe("cancelled");
}

export function recordOf(world: World, id = ""): Promise<RunRecord> {
  return runRecords.read(world.objects, runPaths(world.settings, id).record);
}

/** The locations that a function has written to, from the `since`th write on. */
export function writtenBy({ writes }: World, actor: string, since = 0): string[] {
  return writes
    .slice(since)
    .filter((write) => write.actor === actor)
    .map(({ location }) => location);
}

/** The text of every object under a folder, by its path from there. */
export async function textsIn({ objects }: Pick<World, "objects">, folder: string): Promise<Record<string, string>> {
  const texts: Record<string, string> = {};
  for await (const { uri } of objects.list(folder))
    texts[uri.slice(folder.length + 1)] = (await objects.read(uri)).toString();
  return texts;
}
