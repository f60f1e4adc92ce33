/** What bucket lifecycle rules do in the cloud: clears away the scratch that nothing will read again. */
import { readdir, rm } from "node:fs/promises";
import { isResumable } from "../functions/runs/finish-run.js";
import { join } from "../shared/locations/index.js";
import type { Objects } from "../shared/ports/objects.js";
import { runPaths, runRecords } from "../shared/runs/record.js";
import { SCRATCH_LIFETIME_MS } from "../shared/settings/index.js";
import { isRunning } from "./adapters/processes.js";
import type { Home } from "./home.js";

const DAY_MS = 86_400_000;

const names = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);
const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true });

export async function sweep(home: Home, objects: Objects, nowMs = Date.now()): Promise<void> {
  const isSpent = async (id: string, epoch: string): Promise<boolean> => {
    const record = await runRecords.find(objects, runPaths(home.settings, id).record).catch(() => null);
    // An unreadable record may be a newer Trainyard's, whose run is still under way.
    if (record === null) return false;
    return record?.epoch !== Number(epoch) || (record.status !== "running" && !isResumable(record.error));
  };

  const runs = join(home.settings.scratch, "runs");
  for (const id of await names(runs)) {
    for (const epoch of await names(join(runs, id))) if (await isSpent(id, epoch)) await remove(join(runs, id, epoch));
    await objects.removeEmptyFolder(join(runs, id));
  }
  for (const name of await names(join(home.warehouse, "tables"))) {
    const [, id = "", epoch = ""] = name.split("_");
    if (await isSpent(id, epoch)) await remove(join(home.warehouse, "tables", name));
  }
  for (const name of await names(join(home.warehouse, "spill"))) {
    if (!isRunning(Number.parseInt(name, 10))) await remove(join(home.warehouse, "spill", name));
  }

  // Caches can hold many files, so they are looked through only once a day.
  const marker = join(home.settings.scratch, "last-expiry");
  if (nowMs - ((await objects.stat(marker))?.updatedMs ?? 0) < DAY_MS) return;
  await objects.write(marker, "", { fleeting: true });
  for await (const { uri, updatedMs } of objects.list(home.settings.scratch)) {
    if (nowMs - updatedMs > SCRATCH_LIFETIME_MS) await objects.delete(uri);
  }
}
