import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { isRunning } from "../../local/adapters/processes.js";
import { tempFolder } from "../support/folders.js";

const MAIN = join(import.meta.dirname, "../../dist/cli/main.js");

it("ends a worker that is stuck in a user's endless loop, when its command is killed", async () => {
  const folder = tempFolder({
    "manifest.csv": "id,value\na,1\n",
    "stuck.mjs": `import { writeFileSync } from "node:fs";
      export function encode() { writeFileSync("worker.pid", process.pid + "\\n"); for (;;); }`,
  });
  const args = [MAIN, "split", "manifest.csv", "--destination", "out", "--encoder", "./stuck.mjs"];
  const env = { ...process.env, TRAINYARD_HOME: "" };
  const command = spawn(process.execPath, args, { cwd: folder, env, stdio: "ignore" });
  onTestFinished(() => void command.kill("SIGKILL"));
  const noted = () => (existsSync(join(folder, "worker.pid")) ? readFileSync(join(folder, "worker.pid"), "utf8") : "");
  await expect.poll(noted, { timeout: 60_000 }).toMatch(/\d\n/);
  const worker = Number(noted());
  onTestFinished(() => void (isRunning(worker) && process.kill(worker, "SIGKILL")));
  expect(worker).not.toBe(command.pid);

  command.kill("SIGKILL");

  await expect.poll(() => isRunning(worker), { timeout: 30_000 }).toBe(false);
});
