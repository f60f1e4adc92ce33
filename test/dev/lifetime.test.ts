import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { isRunning } from "../../local/adapters/processes.js";
import type { RunView } from "../../local/dev/views.js";
import { trainyard } from "../cli/trainyard.js";
import { startHost } from "../images/runs/host.js";
import { tempFolder, writeFiles } from "../support/folders.js";
import { startServer, until } from "./server.js";
import { catalog } from "./support.js";

async function serve(folder: string) {
  const server = await startServer(folder);
  onTestFinished(async () => void (await server.stop("SIGKILL")));
  return server;
}

/** A survey whose host answers nothing until it is let go, which holds a run at its downloads. */
async function heldSurvey() {
  const host = await startHost(() => true);
  const folder = tempFolder({ "in/data/survey.csv": catalog(5) });
  const source = join(folder, "in/data/survey.csv");
  const request = {
    pipeline: "images",
    source,
    baseUrl: host.url,
    trainer: "none",
    minImagesPerClass: 3,
    out: "survey",
  };
  const letGo = () => {
    host.quirk = () => false;
  };
  return { host, folder, request, letGo, held: () => until(() => host.requests.length > 0) };
}

test("Ctrl-C leaves no process, and a restart takes up the run and what was dropped meanwhile", async () => {
  const { folder, request, letGo, held } = await heldSurvey();
  writeFiles(folder, { "in/before.csv": "" });
  const first = await serve(folder);
  await first.heard("before.csv");
  const { id } = await first.post("/api/runs", { ...request, force: true });
  await held();
  const workers = first.workers();
  expect(workers.map((pid) => isRunning(pid))).toEqual([true]);
  expect(await first.stop()).toEqual({ status: 0, stderr: "" });
  expect(workers.map((pid) => isRunning(pid))).toEqual([false]);

  letGo();
  writeFiles(folder, { "in/meanwhile.csv": "" });
  const second = await serve(folder);
  expect(await second.ended(id, ["interrupted"])).toMatchObject({
    status: "succeeded",
    traces: [{ resumed: false }, { resumed: true }],
  });
  await second.heard("meanwhile.csv");
  expect(second.events.filter(({ origin }) => origin?.includes("before.csv"))).toEqual([]);
  expect((await second.get("/api/runs")).counts).toEqual({ succeeded: 1, rejected: 2 });
});

test("a cancelled run stays so through a crash, and a retry goes on from it and shows what it tried again", async () => {
  const { host, folder, request, letGo, held } = await heldSurvey();
  const first = await serve(folder);
  const { id } = await first.post("/api/runs", request);
  await held();
  const queued = await first.post("/api/runs", { ...request, seed: 1 });
  await until(async () => (await first.get(`/api/runs/${queued.id}`)).step?.waiting?.startsWith("Waiting for run"));
  expect(await first.post(`/api/runs/${queued.id}/cancel`)).toMatchObject({ id: queued.id, status: "cancelled" });
  const cancelled: RunView = await first.post(`/api/runs/${id}/cancel`);
  expect(cancelled).toMatchObject({ status: "cancelled", canRetry: true, canCancel: false });
  expect((await first.call(`/api/runs/${id}/cancel`, { body: "" })).status).toBe(409);
  await first.stop("SIGKILL");

  const second = await serve(folder);
  expect((await second.get("/api/runs")).counts).toEqual({ cancelled: 2 });
  host.requests.length = 0;
  const retry = await second.post(`/api/runs/${cancelled.id}/retry`);
  await held();
  const worker = await until(() => second.workers()[0]);
  process.kill(worker, "SIGKILL");
  letGo();

  const run = await second.ended(retry.id);
  expect(run).toMatchObject({ id: cancelled.id, status: "succeeded", traces: [{}, { resumed: true }] });
  expect(run.traces[1]?.steps.find(({ stage }) => stage)).toMatchObject({
    title: "Trying the first images",
    progress: { done: 10, total: 10 },
    retries: 1,
    reasons: [expect.stringContaining("A worker process died")],
  });
});

test("a run from the command line shows live, and can be cancelled from the page", async () => {
  const { folder, request, held } = await heldSurvey();
  writeFiles(folder, { "job.json": JSON.stringify(request) });
  const server = await serve(folder);
  const command = trainyard(folder, ["run", "job.json"]);
  await held();

  const row = await until(async () => (await server.runs()).find(({ step }) => step?.progress?.unit === "images"));
  expect(row).toMatchObject({ status: "running", step: { progress: { done: 0, total: 10 } } });
  expect(await server.post(`/api/runs/${row.id}/cancel`)).toMatchObject({ status: "cancelled" });
  expect(await command).toMatchObject({ status: 1, stderr: expect.stringContaining("The run was cancelled") });
});

test("a second server is told of the first, and of a taken port", async () => {
  const folder = tempFolder();
  const { url } = await serve(folder);
  expect(await trainyard(folder, ["dev", "--port=0"])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(new RegExp(`already using .*\nFix: Use that one, at ${url}`)),
  });
  const { port } = new URL(url);
  expect(await trainyard(tempFolder(), ["dev", "--port", port])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`Port ${port} is taken`),
  });
});

test.each([
  [["--output=in/results", "--inbox=in"], {}, "is in the inbox"],
  [["--settings=missing.json"], {}, "There is no file"],
  [[], { schedule: {} }, 'Did you mean "schedules"?'],
  [[], { schedules: { a: { cron: "0 3 * * *", timeZone: "Lisbon", request: {} } } }, "must name a time zone"],
])("%j with the settings %j is refused before anything starts", async (flags, settings, said) => {
  const folder = tempFolder({ "trainyard.settings.json": JSON.stringify(settings) });
  expect(await trainyard(folder, ["dev", "--port=0", ...flags])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(said),
  });
});
