import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { functionsFor, pipelines, workflowsFor } from "../../functions/index.js";
import { fromPrecompiled, loadWorkflow, toPrecompiled } from "../../local/runner/index.js";
import { LIMITS } from "../../local/runner/limits.js";
import { worldOf } from "../simulation/simulate.js";
import { A, recordOf, toyWith } from "../simulation/toy/index.js";
import { builtWorkflowText } from "../simulation/world.js";
import { dataPath, describeWithData } from "../support/data.js";

const workflows = workflowsFor(pipelines);

/** Every function is called through a subworkflow that takes its name. */
function functionsNamedIn(workflow: string): string[] {
  const names: string[] = [];
  parse(builtWorkflowText(workflow), (key, value) => {
    const name = key === "args" && (value as { name?: unknown }).name;
    if (typeof name === "string" && name !== "${name}") names.push(name);
    return value;
  });
  return names;
}

describe("the built workflows", () => {
  it.for(workflows)("%s loads", (name) => {
    expect(loadWorkflow(builtWorkflowText(name), name).main.params).toHaveLength(1);
  });

  it.for(workflows)("%s is the same when read from its precompiled form", (name) => {
    const loaded = loadWorkflow(builtWorkflowText(name), name);
    expect(fromPrecompiled(toPrecompiled(loaded), name)).toEqual(loaded);
  });

  it("name every declared step, and nothing else", () => {
    const steps = [...functionsFor(pipelines).values()].filter(({ kind }) => kind === "step").map(({ name }) => name);
    expect([...new Set(workflows.flatMap(functionsNamedIn))].sort()).toEqual(steps.sort());
  });

  it.for(pipelines)("$name calls no other pipeline's steps", (pipeline) => {
    const hosted = functionsFor([pipeline]);
    expect(functionsNamedIn(pipeline.name).filter((name) => !hosted.has(name))).toEqual([]);
  });

  it("give up on a stage that never ends, and record why, far below the step limit", async () => {
    const world = await worldOf(toyWith("toy-spell", { receive: async () => "skipped" }));
    const execution = world.start("toy", A);
    await world.settle();
    expect(execution.error).toMatchObject({ code: "out-of-time", message: expect.stringContaining("check-tasks") });
    expect(await recordOf(world, String(world.logs.at(-1)?.run))).toMatchObject({
      status: "failed",
      error: execution.error,
    });
    expect(execution.steps).toBeGreaterThan(72 * 60);
    expect(execution.steps).toBeLessThan(LIMITS.steps / 3);
  });
});

describeWithData("the published schema for workflows", () => {
  const validator = () =>
    new Ajv({ strict: false, validateFormats: false }).compile(
      JSON.parse(readFileSync(dataPath("schemas", "workflows.json"), "utf8")),
    );

  it.for(workflows)("accepts %s, but not with a misspelt key", (name) => {
    const validate = validator();
    validate(parse(builtWorkflowText(name)));
    expect(validate.errors).toBeNull();
    expect(validate(parse(builtWorkflowText(name).replace("steps:", "stops:")))).toBe(false);
  });
});
