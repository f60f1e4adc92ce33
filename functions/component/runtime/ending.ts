/** How the process ends, whatever the function has left running. */
import { setTimeout as sleep } from "node:timers/promises";

const LOOK_EVERY_MS = 10;
const QUIET_LOOKS = 25;
const MOST_LOOKS = 3000;

/** Resolves when nothing is left that could wake the process. */
export function idle(): Promise<void> {
  return new Promise((resolve) => process.once("beforeExit", () => resolve()));
}

/** A function may return before a stream that it has ended is on disk. A timer or a socket is not waited for. */
export function filesSettled(): Promise<void> {
  const quiet = async (): Promise<void> => {
    for (let looks = 0, still = 0; looks < MOST_LOOKS && still < QUIET_LOOKS; looks++) {
      await sleep(LOOK_EVERY_MS, undefined, { ref: false });
      still = process.getActiveResourcesInfo().some((kind) => kind.startsWith("FSReq")) ? 0 : still + 1;
    }
  };
  return Promise.race([idle(), quiet()]);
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
