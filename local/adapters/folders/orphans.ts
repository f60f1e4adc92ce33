import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { isRunning } from "../processes.js";
import { whileGuarded } from "./conditions.js";
import { draftsOwner, isGuard } from "./drafts.js";

const tidied = new Set<string>();

/** Removes the drafts and guards that killed processes left, the first time that this process writes to a folder. */
export async function removeOrphans(folder: string): Promise<void> {
  if (tidied.has(folder)) return;
  tidied.add(folder);
  for (const name of await readdir(folder)) {
    const owner = draftsOwner(name);
    if (owner && !isRunning(owner)) await rm(join(folder, name), { force: true });
    else if (isGuard(name)) await whileGuarded(join(folder, name), () => {});
  }
}
