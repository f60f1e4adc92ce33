import { describe, expect, it } from "vitest";
import { z } from "zod";
import type { Context, Service } from "../../shared/define/functions.js";
import { serveStep } from "../../shared/define/serve.js";
import { InputError, PermanentError, TransientError } from "../../shared/errors/index.js";
import { StoredFormat } from "../../shared/stored/index.js";
import { MemoryObjects } from "../simulation/memory-objects.js";
import { worldOf } from "../simulation/simulate.js";
import { A, OUT, textsIn, toyWith, toyWorld } from "../simulation/toy/index.js";
import { read } from "../simulation/toy/pipeline.js";

const fix = "Mend it.";
const context = { log: { write() {} }, clock: { nowMs: () => 0 } } as unknown as Context<Service>;
const call = { input: { run: { id: "ab", epoch: 1, execution: "toy/1" } } };

describe("a step's error", () => {
  it.for([
    { thrown: new InputError("a", "No", { fix }), status: 400, body: { kind: "input", code: "a", fix }, calls: 1 },
    {
      thrown: new PermanentError("b", "No", { fix }),
      status: 422,
      body: { kind: "permanent", code: "b", fix },
      calls: 1,
    },
    {
      thrown: new TransientError("c", "No", { fix }),
      status: 503,
      body: { kind: "transient", code: "c", fix },
      calls: 8,
    },
    { thrown: new RangeError("No"), status: 422, body: { kind: "permanent", code: "internal" }, calls: 1 },
  ])(
    "answers $status for $thrown.name, and ends the run after $calls calls",
    async ({ thrown, status, body, calls }) => {
      const run = () => Promise.reject(thrown);
      expect(await serveStep({ ...read, run }, call, context)).toMatchObject({
        status,
        body: { ...body, message: "No" },
      });

      const world = await worldOf(toyWith("toy-read", { run }));
      expect((await world.run(A)).error).toMatchObject({ ...body, message: "No" });
      expect(world.trace.filter(({ moment, actor }) => moment === "call" && actor === "toy-read")).toHaveLength(calls);
    },
  );

  it("answers 422 to a call that does not fit its schema", async () => {
    expect(await serveStep(read, { input: {} }, context)).toMatchObject({ status: 422, body: { code: "bad-call" } });
  });

  it("rejects a bad request before anything is stored", async () => {
    const world = await toyWorld();
    expect((await world.run({ ...A, sufix: "s" })).error).toMatchObject({
      kind: "input",
      fix: "Did you mean --suffix?",
    });
    expect(await textsIn(world, "/state")).toEqual({});
  });
});

describe("a stored document", () => {
  const notes = new StoredFormat("note", 2, z.object({ text: z.string() }));
  const readNote = async (text: string) => {
    const objects = new MemoryObjects();
    await objects.write("/note", text);
    return notes.find(objects, "/note");
  };

  it("is read in its own format or an older one", async () => {
    for (const format of [1, 2]) expect(await readNote(JSON.stringify({ format, text: "hi" }))).toEqual({ text: "hi" });
  });

  it.for(["", "{", "[]", '{"text":"hi"}', '{"format":2}'])("is damaged if it is %j", async (text) => {
    await expect(readNote(text)).rejects.toMatchObject({
      code: "damaged-file",
      message: "/note is not a readable note",
    });
  });

  it("keeps the first of two that are created", async () => {
    const objects = new MemoryObjects();
    await notes.create(objects, "/note", { text: "first" });
    expect(await notes.create(objects, "/note", { text: "second" })).toEqual({ text: "first" });
  });

  it.for([
    ["trainyard-manifest.json", "destination manifest"],
    [".trainyard-lease.json", "lease"],
    [".trainyard-commit.json", "commit journal"],
    ["models/current.json", "current-version pointer"],
  ])("from a newer Trainyard is refused by name, and left alone: %s", async ([path = "", name]) => {
    const newer = '{"format":99,"version":"v1"}';
    const world = await toyWorld(undefined, { [`${OUT}/${path}`]: newer });
    expect((await world.run(A)).error).toMatchObject({
      code: "newer-format",
      message: `${OUT}/${path} is from a newer Trainyard: its ${name} format is 99, and this one reads up to 1`,
    });
    expect(await textsIn(world, OUT)).toEqual({ [path]: newer, "words/mine.txt": "the user's" });
  });
});
