import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { isRunning } from "../../local/adapters/processes.js";
import { listRuns } from "../../local/runs.js";
import { tempFolder } from "../support/folders.js";
import { startCommand } from "./command.js";
import { holdingHost, IMAGES } from "./host.js";

/** The first round fetches 16 images, so this stops partway through the second round's task. */
const STORED = 20;

async function heldCommand() {
  const host = await holdingHost(STORED);
  const folder = tempFolder({ "catalog.csv": host.catalog });
  const command = startCommand(folder);
  await Promise.race([host.holding, command.result()]);
  expect(command.workers()).toHaveLength(1);
  return { host, folder, command, home: join(folder, ".trainyard") };
}

/** The destination holds what its manifest lists, and no draft, lease or journal besides. */
function expectWhole(folder: string, run: string, images: number): void {
  const out = join(folder, "out");
  const manifest = JSON.parse(readFileSync(join(out, "trainyard-manifest.json"), "utf8"));
  const listed: string[] = manifest.files.map(({ path }: { path: string }) => join(out, path));
  const found = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(manifest.run).toBe(run);
  expect(found.map(({ parentPath, name }) => join(parentPath, name)).sort()).toEqual(
    [...listed, join(out, "trainyard-manifest.json")].sort(),
  );
  expect(listed.filter((path) => path.endsWith(".jpg"))).toHaveLength(images);
}

describe.skipIf(process.platform === "win32")("a command that is fetching", () => {
  it("stops on Ctrl-C without waiting for the host, leaves no worker, and resumes without refetching", async () => {
    const { host, folder, command, home } = await heldCommand();
    process.kill(-command.pid, "SIGINT");
    expect(await command.ended).toMatchObject({ status: 130 });
    await expect.poll(() => command.workers().filter((pid) => isRunning(pid)), { timeout: 50_000 }).toEqual([]);
    const [stopped] = await listRuns({ home });
    expect(stopped?.status).toBe("interrupted");

    host.release();
    const { run } = await startCommand(folder).result();
    expect(await listRuns({ home })).toMatchObject([{ run, status: "succeeded", started: stopped?.started }]);
    expect(host.requests).toHaveLength(IMAGES + 1);
    expectWhole(folder, run, IMAGES);
  });

  it("leaves no worker when it is killed outright, and resumes without refetching", async () => {
    const { host, folder, command, home } = await heldCommand();
    process.kill(command.pid, "SIGKILL");
    await command.ended;
    await expect.poll(() => command.workers().filter((pid) => isRunning(pid)), { timeout: 50_000 }).toEqual([]);
    const [stopped] = await listRuns({ home });
    expect(stopped?.status).toBe("interrupted");

    host.release();
    const { run } = await startCommand(folder).result();
    expect(await listRuns({ home })).toMatchObject([{ run, started: stopped?.started }]);
    expect(host.requests).toHaveLength(IMAGES + 1);
    expectWhole(folder, run, IMAGES);
  });

  it("replaces a worker that is killed, and logs it under the run", async () => {
    const { host, folder, command, home } = await heldCommand();
    for (const pid of command.workers()) process.kill(pid, "SIGKILL");
    host.release();
    const { run } = await command.result();
    expect(command.workers()).toHaveLength(2);
    expect(host.requests).toHaveLength(IMAGES + 1);
    expectWhole(folder, run, IMAGES);
    const log = readFileSync(join(home, "runs", run, "log.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(log).toContainEqual(expect.objectContaining({ code: "worker-died", run }));
  });

  it("shares its result with the same command started meanwhile", async () => {
    const { host, folder, command } = await heldCommand();
    const second = startCommand(folder);
    await second.says("under way in another process");
    host.release();
    const result = await command.result();
    expect(await second.result()).toEqual({ ...result, reused: true });
    expect(host.requests).toHaveLength(IMAGES);
    expectWhole(folder, result.run, IMAGES);
  });

  it("is taken over by the same command that was waiting, when it is killed", async () => {
    const { host, folder, command } = await heldCommand();
    const second = startCommand(folder);
    await second.says("under way in another process");
    process.kill(-command.pid, "SIGKILL");
    await command.ended;
    host.release();
    expectWhole(folder, (await second.result()).run, IMAGES);
    expect(host.requests).toHaveLength(IMAGES + 1);
  });

  it("makes a command with other settings wait, and that one then uses its images", async () => {
    const { host, folder, command } = await heldCommand();
    const second = startCommand(folder, "--max-images-per-class", "5");
    await second.says("Waiting for run");
    host.release();
    expect((await command.result()).counts.used).toBe(IMAGES);
    expectWhole(folder, (await second.result()).run, 10);
    expect(host.requests).toHaveLength(IMAGES);
  });

  it("fails plainly when its state folder is deleted, and needs that folder for neither a new run nor reuse", async () => {
    const { host, folder, command, home } = await heldCommand();
    rmSync(home, { recursive: true, maxRetries: 5 });
    host.release();
    const failed = await command.ended;
    expect(failed.status).toBe(1);
    expect(JSON.parse(failed.stdout).error.fix).toMatch(/run the same command again/i);

    const result = await startCommand(folder).result();
    expectWhole(folder, result.run, IMAGES);
    rmSync(home, { recursive: true });
    const again = startCommand(folder);
    expect(await again.result()).toEqual({ ...result, reused: true });
    expect((await again.ended).stderr).not.toContain("Reading the catalog");
  });
});
