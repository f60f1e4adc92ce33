/** Where things lie in the destination. */
import { SPLITS, type Split } from "./encoders/encoder.js";
import type { SplitRequest } from "./request.js";

export const FILES = {
  manifest: "manifest.json",
  dropped: "dropped.csv",
  identical: "identical.csv",
  report: "report.html",
};

export function splitFolder({ splitsFolder }: SplitRequest, split: Split): string {
  return splitsFolder ? `${splitsFolder}/${split}` : split;
}

export function indexPath(request: SplitRequest, split: Split): string {
  return `${splitFolder(request, split)}/index.csv`;
}

export function fixedNames(request: SplitRequest): string[] {
  return [...SPLITS.map((split) => indexPath(request, split)), ...Object.values(FILES)];
}
