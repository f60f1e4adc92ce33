import { readdirSync, statSync } from "node:fs";
import { InputError } from "../../../shared/errors/index.js";
import { baseName, join, within } from "../../../shared/locations/index.js";
import { isClutter } from "../../../shared/tables/clutter.js";
import { compareText, someOf } from "../../../shared/text/index.js";
import type { ComponentRequest } from "../request.js";

export type EntryKind = "function" | "dockerfile";

const TYPESCRIPT = /(?<!\.d)\.([cm]?ts|tsx)$/;
const DOCKERFILE = /^(docker|container)file(\.|$)|\.(docker|container)file$/i;
const NOT_AN_ENTRY = /\.(test|spec|config)\.\w+$/;
export const USUAL_NAMES = ["component", "index", "main"];

export function kindOf(path: string): EntryKind | undefined {
  if (TYPESCRIPT.test(path)) return "function";
  return DOCKERFILE.test(baseName(path)) ? "dockerfile" : undefined;
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile() ?? false;
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

export function sizeOf(path: string): number {
  return Number(statOf(path)?.size ?? 0);
}

function statOf(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export function namesIn(folder: string): string[] {
  return isFolder(folder)
    ? readdirSync(folder)
        .filter((name) => !isClutter(name))
        .sort(compareText)
    : [];
}

/** The path, from `root`, of what a folder or an archive is to be built from. */
export function findEntry(root: string, request: Pick<ComponentRequest, "source" | "entry" | "export">): string {
  if (request.entry) return givenEntry(root, request.entry, request.source);
  const dockerfile = ["Dockerfile", "Containerfile", "dockerfile"].find((name) => namesIn(root).includes(name));
  if (dockerfile && !request.export) return dockerfile;

  const files = ["", "src/"]
    .flatMap((folder) => namesIn(join(root, folder)).map((name) => folder + name))
    .filter((path) => TYPESCRIPT.test(path) && !NOT_AN_ENTRY.test(path) && isFile(join(root, path)));
  const usual = USUAL_NAMES.flatMap((name) => files.filter((path) => baseName(path).replace(TYPESCRIPT, "") === name));
  const entry = usual[0] ?? (files.length === 1 ? files[0] : undefined);
  if (entry) return entry;
  const found = files.length > 0 ? `several TypeScript files: ${someOf(files)}` : "no TypeScript file or Dockerfile";
  throw new InputError("no-entry", `At its top and in src/, ${request.source} has ${found}`, {
    fix: "Name the one to build with --entry, or call it component.ts.",
  });
}

function givenEntry(root: string, entry: string, source: string): string {
  const path = within(root, join(root, entry.replaceAll("\\", "/")));
  if (path && isFile(join(root, path))) return path;
  throw new InputError("no-entry", `${source} has no file ${entry}`, {
    fix: `Give --entry a path from its top, which holds: ${someOf(namesIn(root), 10)}.`,
  });
}
