/** A loaded workflow as JSON. The build stores this beside the YAML, so that a command need not parse and check it. */
import type { Workflow } from "./syntax.js";

type Tagged = { $map?: Array<[string, unknown]>; $set?: string[]; $integer?: string };

export function toPrecompiled({ main, subworkflows }: Workflow): string {
  return JSON.stringify({ main, subworkflows }, (_key, value: unknown): unknown => {
    if (value instanceof Map) return { $map: [...value] };
    if (value instanceof Set) return { $set: [...value] };
    return typeof value === "bigint" ? { $integer: String(value) } : value;
  });
}

/** `file` is only for messages. */
export function fromPrecompiled(text: string, file: string): Workflow {
  const routines = JSON.parse(text, (_key, value: Tagged | null): unknown => {
    if (value?.$map) return new Map(value.$map);
    if (value?.$set) return new Set(value.$set);
    return value?.$integer ? BigInt(value.$integer) : value;
  }) as Omit<Workflow, "file">;
  return { file, ...routines };
}
