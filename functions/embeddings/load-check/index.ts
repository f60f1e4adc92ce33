/** Serves queries from an index's stored files in a process that shares nothing with the one that built them. */
import { fork } from "node:child_process";
import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { TransientError } from "../../../shared/errors/index.js";
import { endWithThisProcess } from "../../../shared/lifeline/index.js";
import { join } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { type Examination, type LoadCheck, loadCheck } from "./protocol.js";

const TIMEOUT_MS = 600_000;

/** The process gets copies of the files, so it needs no credentials, wherever they are stored. */
export async function checkInFreshProcess(
  objects: ObjectReader,
  files: readonly string[],
  examination: Examination,
): Promise<LoadCheck> {
  const folder = (await mkdtemp(`${tmpdir()}${sep}trainyard-check-`)).replaceAll(sep, "/");
  try {
    for (const name of files) {
      await pipeline(objects.stream(join(examination.folder, name)), createWriteStream(join(folder, name)));
    }
    return await ask({ ...examination, folder });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function ask(examination: Examination): Promise<LoadCheck> {
  const script = new URL("./load-check-main.js", import.meta.url);
  const child = fork(script, { execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"], timeout: TIMEOUT_MS });
  endWithThisProcess(child);
  let answer: LoadCheck | undefined;
  let complaint = "";
  child.stderr?.on("data", (text) => {
    complaint = `${complaint}${text}`.slice(-500);
  });
  child.on("message", (message) => {
    answer = loadCheck.safeParse(message).data;
  });
  return new Promise((resolve, reject) => {
    const tryAgain = (problem: string): void =>
      reject(new TransientError("check-stopped", `The load check ${problem}`, { fix: "Run the same command again." }));
    child.on("error", (error) => tryAgain(`could not start: ${error.message}`));
    child.on("close", (code, signal) => {
      if (answer) resolve(answer);
      else if (child.killed) resolve({ failure: `it had not answered after ${TIMEOUT_MS / 1000} s.` });
      // These come from outside, and say nothing about the files.
      else if (signal === "SIGKILL" || signal === "SIGINT" || signal === "SIGTERM") tryAgain(`was ended by ${signal}`);
      else resolve({ failure: `it ended with ${signal ?? `status ${code}`}. ${complaint.trim()}` });
    });
    child.send(examination, () => {});
  });
}
