import { appendFileSync, chmodSync, closeSync, existsSync, openSync, renameSync, rmSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { FolderObjects } from "../../local/adapters/folders/index.js";
import { Arrivals, STILL_MS } from "../../local/dev/inbox/arrivals.js";
import { InboxObjects } from "../../local/dev/inbox/objects.js";
import { collect } from "../../shared/collections/index.js";
import { tempFolder, writeFiles } from "../support/folders.js";

/** An inbox, looked at on a clock that the test moves. */
async function watched(files: Record<string, string> = {}, inbox = tempFolder(files)) {
  let nowMs = 0;
  const state = { delivered: [] as string[], problems: [] as unknown[], isBroken: false };
  const arrivals = new Arrivals({
    objects: new FolderObjects(),
    inbox,
    ledger: join(inbox, ".ledger.json"),
    async deliver({ uri }) {
      if (state.isBroken) throw new Error("The disk is full");
      state.delivered.push(relative(inbox, uri));
    },
    onProblem: (error) => state.problems.push(error),
  });
  await arrivals.load();
  async function look(afterMs = STILL_MS) {
    nowMs += afterMs;
    await arrivals.scan();
    await arrivals.deliverReady(nowMs);
    return state.delivered.splice(0);
  }
  const settle = async () => [...(await look()), ...(await look())];
  return { inbox, arrivals, state, look, settle, at: (path: string) => join(inbox, path) };
}

test("a file is delivered once it has stopped growing, and only once", async () => {
  const { look, settle, at } = await watched({ "images/a/list.csv": "file" });
  expect(await look()).toEqual([]);
  appendFileSync(at("images/a/list.csv"), ",label");
  expect([await look(), await look(STILL_MS - 1), await look(1)]).toEqual([[], [], ["images/a/list.csv"]]);
  expect(await settle()).toEqual([]);
});

test.each(["2.tfrecord.crdownload", ".2.tfrecord.Xy3kQz"])("a request waits while %s grows in data/", async (name) => {
  const { look, settle, at } = await watched({ "job.run.yaml": "", [`data/${name}`]: "" });
  for (let turn = 0; turn < 3; turn++) {
    appendFileSync(at(`data/${name}`), "more");
    expect(await look()).toEqual([]);
  }
  expect(await settle()).toEqual(["job.run.yaml"]);
});

test.runIf(existsSync("/proc/self/fdinfo"))("a stalled copy is waited for, and a reader is not", async () => {
  const { settle, at, arrivals } = await watched({ "images/a/list.csv": "", "images/b/list.csv": "" });
  const [writer, reader] = [openSync(at("images/a/list.csv"), "a"), openSync(at("images/b/list.csv"), "r")];
  expect(await settle()).toEqual(["images/b/list.csv"]);
  expect(arrivals.heldOpen).toEqual([at("images/a/list.csv")]);
  closeSync(writer);
  expect(await settle()).toEqual(["images/a/list.csv"]);
  closeSync(reader);
});

test("a download counts only under its final name, and a system's litter never", async () => {
  const { settle, at } = await watched({
    "images/a/list.csv.crdownload": "x",
    ".DS_Store": "",
    "images/a/~$l.xlsx": "",
  });
  expect(await settle()).toEqual([]);
  renameSync(at("images/a/list.csv.crdownload"), at("images/a/list.csv"));
  expect(await settle()).toEqual(["images/a/list.csv"]);
});

test("a catalog waits for its photos and a request for its data, but neither for another folder", async () => {
  const files = ["images/a/list.csv", "images/a/fox/1.jpg", "images/b/list.csv", "jobs/x.run.yaml", "data/big.csv"];
  const { look, at } = await watched(Object.fromEntries(files.map((path) => [path, ""])));
  await look();
  for (const path of ["images/a/fox/1.jpg", "data/big.csv"]) appendFileSync(at(path), "more");
  expect(await look()).toEqual(["images/b/list.csv"]);
  expect(await look()).toEqual(["images/a/fox/1.jpg", "images/a/list.csv", "data/big.csv", "jobs/x.run.yaml"]);
});

test("after a restart, only what came or changed meanwhile is delivered", async () => {
  const first = await watched({ "a.run.yaml": "1", "b.run.yaml": "1" });
  expect(await first.settle()).toHaveLength(2);
  writeFiles(first.inbox, { "b.run.yaml": "22", "c.run.yaml": "1" });
  chmodSync(first.at("a.run.yaml"), 0o600);
  expect(await (await watched({}, first.inbox)).settle()).toEqual(["b.run.yaml", "c.run.yaml"]);
});

test("a file that is taken out and put back is delivered again", async () => {
  const { settle, at } = await watched({ "a.run.yaml": "1" });
  await settle();
  renameSync(at("a.run.yaml"), at(".aside"));
  await settle();
  renameSync(at(".aside"), at("a.run.yaml"));
  expect(await settle()).toEqual(["a.run.yaml"]);
});

test("a delivery that fails is reported, and tried again later", async () => {
  const { state, look, settle } = await watched({ "a.run.yaml": "1" });
  state.isBroken = true;
  await settle();
  state.isBroken = false;
  expect([state.problems.length, await look(), await look(60_000)]).toEqual([1, [], ["a.run.yaml"]]);
});

test("an inbox that has been deleted is an empty one", async () => {
  const { inbox, state, settle } = await watched({ "a.run.yaml": "1" });
  await settle();
  rmSync(inbox, { recursive: true });
  expect([await settle(), state.problems]).toEqual([[], []]);
});

test("triggers see when a photo arrived, whatever time its camera gave it", async () => {
  const inbox = tempFolder({ "future.jpg": "", "old.jpg": "" });
  utimesSync(join(inbox, "old.jpg"), new Date("2001"), new Date("2001"));
  utimesSync(join(inbox, "future.jpg"), new Date("2099"), new Date("2099"));
  const listed = await collect(new InboxObjects(inbox, () => false).list(inbox));
  expect(listed.map(({ updatedMs }) => Math.abs(Date.now() - updatedMs) < 3_600_000)).toEqual([true, true]);
});
