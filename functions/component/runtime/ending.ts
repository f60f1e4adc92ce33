/** How the process ends, whatever the function has left running. */
import { readdirSync, readlinkSync, realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ResultError } from "./files.js";

const LOOK_EVERY_MS = 10;
const QUIET_LOOKS = 25;
const BUSY_LOOKS = 6000;
/** Among Node's resources, those that end by themselves, and may be writing an output. */
const WORK = /^(FSReq|CloseReq|ProcessWrap)/;

/** Resolves when nothing is left that could wake the process. */
export function idle(): Promise<void> {
  return new Promise((resolve) => process.once("beforeExit", () => resolve()));
}

/** How many timers, sockets and pipes there are. Node counts the standard streams only once they have been used. */
export function countHandles(): number {
  void [process.stdout, process.stderr];
  return process.getActiveResourcesInfo().filter((kind) => !WORK.test(kind)).length;
}

/**
 * A function may return while a stream or a child process still writes its outputs, and Node would wait for those. But
 * a timer or a socket beyond the `usual` handles may never end, and then only work that can be seen is waited for.
 */
export function workSettled(usual: number, outputs: readonly string[]): Promise<void> {
  const quiet = async (): Promise<void> => {
    for (let busy = 0, still = 0; still < QUIET_LOOKS; ) {
      await sleep(LOOK_EVERY_MS, undefined, { ref: false });
      if (countHandles() <= usual) continue;
      still = process.getActiveResourcesInfo().some((kind) => WORK.test(kind)) || isAnyOpen(outputs) ? 0 : still + 1;
      if (still === 0 && ++busy > BUSY_LOOKS) {
        throw new ResultError(
          "Long after the function returned, a file or a child process is still in use. Await it or close it.",
        );
      }
    }
  };
  return Promise.race([idle(), quiet()]);
}

/** Compression shows among no resources, but its file is open. Only Linux, where containers run, can tell. */
function isAnyOpen(outputs: readonly string[]): boolean {
  const places = outputs.flatMap((path) => attempt(() => realpathSync(path)) ?? []);
  return (attempt(() => readdirSync("/proc/self/fd")) ?? [])
    .flatMap((fd) => (Number(fd) > 2 && attempt(() => readlinkSync(`/proc/self/fd/${fd}`))) || [])
    .some((file) => !file.startsWith("/dev/") && places.some((place) => `${file}/`.startsWith(`${place}/`)));
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Until the returned function is called, process.exit(0) is a failure if `isEarly` says so. */
export function refuseEarlyExit(isEarly: () => boolean): () => void {
  const listener = (status: number): void => {
    if (status !== 0 || !isEarly()) return;
    process.stderr.write("Error: The function ended the process before its outputs were written. Return instead.\n");
    process.exitCode = 1;
  };
  process.on("exit", listener);
  return () => void process.off("exit", listener);
}

/** A container's first process ignores any signal that it has no handler for. */
export function endOnSignals(): void {
  if (process.pid !== 1) return;
  for (const [signal, status] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
    process.on(signal, () => process.listenerCount(signal) === 1 && process.exit(status));
  }
}

export async function exit(status?: number): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  process.exit(status ?? process.exitCode);
}
