import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { isRunning } from "../../local/adapters/processes.js";
import { WorkerPool } from "../../local/workers/pool.js";
import { tempFolder } from "../support/folders.js";

/** Says which process has the job, and finishes it unless it is "hang". */
const WORKER = `process.on("message", ({ name }) => {
  process.send({ type: "log", entry: { message: name, pid: process.pid } });
  if (name !== "hang") process.send({ type: "result", result: { of: "task", outcome: "done" } });
});`;

function sharedPool(size: number) {
  const script = join(tempFolder({ "worker.mjs": WORKER }), "worker.mjs");
  const pool = new WorkerPool({ script, args: [], size, onNotice() {} });
  onTestFinished(() => pool.close());
  const heard: Array<{ by: string; job: string; pid: number }> = [];
  function share(by: string) {
    const workers = pool.share((notice) => {
      if (notice.type === "log") heard.push({ by, job: notice.entry.message, pid: Number(notice.entry.pid) });
    });
    return { close: workers.close, run: (name: string) => workers.submit({ name, body: null }) };
  }
  return { share, heard };
}

test("runs take turns on one bounded set of workers, and each hears only of its own jobs", async () => {
  const { share, heard } = sharedPool(1);
  const [a, b] = [share("a"), share("b")];
  await Promise.all([...["a1", "a2", "a3", "a4"].map(a.run), ...["b1", "b2"].map(b.run)]);
  expect(heard.map(({ by, job }) => `${by}:${job}`)).toEqual(["a:a1", "b:b1", "a:a2", "b:b2", "a:a3", "a:a4"]);
  expect(new Set(heard.map(({ pid }) => pid)).size).toBe(1);
});

test("closing a share ends its own job and no other, and closing the last leaves no worker", async () => {
  const { share, heard } = sharedPool(2);
  const [a, b] = [share("a"), share("b")];
  void a.run("hang");
  void b.run("hang");
  void a.run("never");
  await expect.poll(() => heard.length, { timeout: 100_000 }).toBe(2);
  const alive = () => ["a", "b"].map((name) => heard.some(({ by, pid }) => by === name && isRunning(pid)));

  await a.close();
  expect(alive()).toEqual([false, true]);
  expect(await b.run("later")).toEqual({ of: "task", outcome: "done" });
  await b.close();
  expect([alive(), heard.map(({ job }) => job)]).toEqual([
    [false, false],
    ["hang", "hang", "later"],
  ]);
});
