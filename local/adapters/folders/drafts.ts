/** A file is written as a hidden draft beside its final place and then renamed, so that it appears whole. */
import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isRunning } from "../processes.js";

const PREFIX = ".trainyard-draft-";
const tidied = new Set<string>();

export function isDraft(name: string): boolean {
  return name.startsWith(PREFIX);
}

/** A guard for conditional changes to `name`. It is named like a draft, so that listings pass over it. */
export function guardName(name: string): string {
  return `${PREFIX}guard-${name}`;
}

export async function newDraft(target: string): Promise<string> {
  const folder = dirname(target);
  mkdirSync(folder, { recursive: true });
  await removeOrphans(folder);
  return join(folder, `${PREFIX}${process.pid}-${randomBytes(6).toString("hex")}`);
}

/** Removes the drafts that killed processes left, the first time that this process writes to a folder. */
async function removeOrphans(folder: string): Promise<void> {
  if (tidied.has(folder)) return;
  tidied.add(folder);
  for (const name of (await readdir(folder)).filter(isDraft)) {
    const pid = Number.parseInt(name.slice(PREFIX.length), 10);
    if (pid > 0 && !isRunning(pid)) await rm(join(folder, name), { force: true });
  }
}
