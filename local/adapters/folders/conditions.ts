/** Compare-and-swap on a file system, which has none of its own. */
import { type BigIntStats, closeSync, openSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { hasCode } from "../../../shared/errors/index.js";
import { ABSENT, preconditionFailed } from "../../../shared/ports/objects.js";
import { guardName } from "./drafts.js";

/** A guard is held for a few system calls, so one that has not changed for this long was left by a killed process. */
const ABANDONED_MS = 3_000;

export function generationOf(stats: BigIntStats): string {
  return `${stats.mtimeNs}-${stats.ctimeNs}-${stats.size}`;
}

function currentGeneration(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats ? generationOf(stats) : ABSENT;
}

/** Runs `change` if the file has the generation, with other conditional changes to that file shut out. */
export function ifUnchanged(path: string, generation: string, change: () => void): Promise<void> {
  return whileGuarded(join(dirname(path), guardName(basename(path))), () => {
    if (currentGeneration(path) !== generation) throw preconditionFailed(path);
    change();
  });
}

export async function whileGuarded(guard: string, change: () => void): Promise<void> {
  let watched = { generation: ABSENT, since: 0 };
  while (!tryCreate(guard)) {
    const holder = currentGeneration(guard);
    if (holder !== watched.generation) watched = { generation: holder, since: performance.now() };
    else if (holder !== ABSENT && performance.now() - watched.since > ABANDONED_MS) rmSync(guard, { force: true });
    await setTimeout(2);
  }
  try {
    change();
  } finally {
    rmSync(guard, { force: true });
  }
}

function tryCreate(path: string): boolean {
  try {
    closeSync(openSync(path, "wx"));
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}
