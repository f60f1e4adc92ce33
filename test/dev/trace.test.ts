import { expect, test } from "vitest";
import { FolderObjects } from "../../local/adapters/folders/index.js";
import { Home } from "../../local/home.js";
import { Tracer, traces, tracesFolder } from "../../local/trace.js";
import { collect } from "../../shared/collections/index.js";
import { tempFolder } from "../support/folders.js";

const busy = { kind: "transient", code: "busy", message: "The host is busy", fix: "Wait." } as const;
const answer = (output: unknown) => ({ status: 200, body: { pending: false, output } }) as const;

test("polls and retries stay in their step, and only an error that stands is kept", async () => {
  const [objects, { settings }] = [new FolderObjects(), new Home({ home: tempFolder() })];
  const tracer = new Tracer(objects, settings, { pipeline: "toy" });
  const calls = [
    ["load", undefined, { status: 503, body: busy }],
    ["load", undefined, answer({})],
    ["load", undefined, answer({})],
    ["check-tasks", "fetch", { status: 200, body: { pending: true, cursor: null } }],
    ["check-tasks", "fetch", answer({ error: busy })],
    ["write", undefined, { status: 503, body: busy }],
    ["finish-run", undefined, answer({})],
  ] as const;
  for (const [name, stage, reply] of calls) {
    tracer.called({ name, title: name, stage });
    tracer.answered(reply);
  }
  await tracer.save();
  expect(await collect(objects.list(settings.state))).toEqual([]);

  await tracer.belongTo("abc", false);
  const [file] = await collect(objects.list(tracesFolder(settings, "abc")));
  const { steps } = await traces.read(objects, String(file?.uri));
  expect(steps.map(({ name, retries, error, endMs }) => [name, retries, error?.code, endMs !== undefined])).toEqual([
    ["load", 1, undefined, true],
    ["load", 0, undefined, true],
    ["check-tasks", 0, "busy", true],
    ["write", 1, "busy", true],
    ["finish-run", 0, undefined, true],
  ]);
});
