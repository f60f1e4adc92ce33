/** A file is written as a hidden draft beside its final place and then renamed, so that it appears whole. */
import { randomBytes } from "node:crypto";

const PREFIX = ".trainyard-draft-";
const GUARD = `${PREFIX}guard-`;

export function draftName(): string {
  return `${PREFIX}${process.pid}-${randomBytes(6).toString("hex")}`;
}

export function isDraft(name: string): boolean {
  return name.startsWith(PREFIX);
}

/** The id of the process that made a draft. Undefined for any other file. */
export function draftsOwner(name: string): number | undefined {
  return (isDraft(name) && Number.parseInt(name.slice(PREFIX.length), 10)) || undefined;
}

/** A guard for conditional changes to `name`. It is named like a draft, so that listings pass over it. */
export function guardName(name: string): string {
  return GUARD + name;
}

export function isGuard(name: string): boolean {
  return name.startsWith(GUARD);
}
