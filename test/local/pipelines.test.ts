import { expect, test } from "vitest";
import { pipelines } from "../../functions/index.js";
import { pipelinesFor } from "../../functions/load.js";

test.each(pipelines)("$name loads alone, and a worker can tell its functions by their names", async (pipeline) => {
  expect(await pipelinesFor(pipeline.name)).toEqual([pipeline]);
  expect(pipeline.functions.filter(({ name }) => !name.startsWith(`${pipeline.name}-`))).toEqual([]);
});

test("any other name loads every pipeline", async () => {
  expect(await pipelinesFor("constructor")).toBe(pipelines);
});
