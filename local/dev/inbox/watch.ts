import { setTimeout } from "node:timers/promises";
import { watch } from "chokidar";
import { toLocation } from "../../home.js";
import type { Arrivals } from "./arrivals.js";

const LOOK_MS = 250;
/** A network drive reports no changes, and a watcher can run out of handles, so the inbox is listed now and then too. */
const SCAN_MS = 10_000;
/** However large the inbox, looking at it takes no more than about a tenth of the time. */
const REST_RATIO = 10;

/** Delivers the inbox's files until `signal`, and then resolves. */
export async function watchInbox(
  inbox: string,
  arrivals: Arrivals,
  signal: AbortSignal,
  onProblem: (error: unknown) => void,
): Promise<void> {
  let nextScanMs = 0;
  const watcher = watch(inbox, { ignoreInitial: true })
    .on("all", (_event, path) => arrivals.touch(toLocation(path)))
    .on("ready", () => {
      nextScanMs = 0;
    })
    .on("error", () => {});

  while (!signal.aborted) {
    const startMs = Date.now();
    if (startMs >= nextScanMs) {
      nextScanMs = Number.POSITIVE_INFINITY;
      await arrivals.scan().catch(onProblem);
      nextScanMs = Math.min(nextScanMs, Date.now() + Math.max(SCAN_MS, (Date.now() - startMs) * REST_RATIO));
    }
    await arrivals.deliverReady(Date.now(), signal).catch(onProblem);
    const restMs = Math.min(Math.max(LOOK_MS, Date.now() - startMs), SCAN_MS);
    await setTimeout(restMs, undefined, { signal }).catch(() => {});
  }
  await watcher.close();
}
