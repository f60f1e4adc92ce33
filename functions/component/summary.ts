import { alignColumns, counted, formatBytes } from "../../shared/text/index.js";
import type { ChannelSummary, ComponentOutcome } from "./outcome.js";

export function needInWords({ optional, default: value }: ChannelSummary): string {
  if (value !== undefined) return JSON.stringify(value);
  return optional ? "optional" : "required";
}

export function summarise({ counts, metrics }: ComponentOutcome): string[][] {
  const { component } = metrics;
  if (!component) return [imageLines(metrics)];
  const { files = 0, packages = 0, bytes = 0 } = counts;
  const rows = [
    ...component.inputs.map((one) => ["input", one.name, one.type, one.flag, needInWords(one)]),
    ...component.outputs.map((one) => ["output", one.name, one.type, one.flag]),
  ];
  const held = [counted(files, "file"), ...(packages > 0 ? [counted(packages, "package")] : [])].join(" and ");
  return [
    [`Component ${component.name}, from ${held}. Its main.mjs is ${formatBytes(bytes)}.`],
    rows.length > 0 ? alignColumns([["", "Name", "Type", "Flag", "Default"], ...rows], 5) : [],
    imageLines(metrics),
  ];
}

function imageLines({ image }: ComponentOutcome["metrics"]): string[] {
  if (!image) return [];
  const { tag, archive } = image;
  return [archive ? `The image ${tag} is in an OCI archive, and was not pushed.` : `The image is pushed as ${tag}.`];
}
