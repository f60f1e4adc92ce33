import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Call, UsageError } from "./arguments.js";
import { baseOf, isObject, misfit, show } from "./shapes.js";
import type { Port, Signature } from "./signature.js";

/** The function ended, but did not give what its type promises. */
export class ResultError extends Error {}

/** Done before the call, so that a wrong path costs no work. */
export function prepareFiles({ parameters, result, parts }: Signature, { given }: Call): void {
  const outputs = [...parameters.filter(({ file }) => file?.role === "output"), ...parts, ...(result ? [result] : [])];
  for (const input of parameters.filter(({ file }) => file?.role === "input")) {
    const path = given.get(input);
    if (path !== undefined && !existsSync(path)) throw new UsageError(`${input.flag} ${show(path)} does not exist`);
  }
  const taken = new Map<string, string>();
  for (const output of outputs) {
    const path = given.get(output);
    if (path === undefined) continue;
    if (path === "") throw new UsageError(`${output.flag} must be a path, and is empty`);
    const other = taken.get(resolve(path));
    if (other && !path.startsWith("/dev/")) throw new UsageError(`${other} and ${output.flag} name the same file`);
    taken.set(resolve(path), output.flag);
    mkdirSync(dirname(path), { recursive: true });
  }
}

/** Writes nothing unless every result is right. Returns the result's text if no flag gave it a place. */
export function writeResults(signature: Signature, { given }: Call, value: unknown): string | undefined {
  const { parameters, result, parts } = signature;
  for (const output of parameters.filter(({ file }) => file?.role === "output")) {
    const path = given.get(output);
    if (path !== undefined && !existsSync(path))
      throw new ResultError(`The function wrote nothing to ${output.flag} ${path}`);
  }
  if (!result) return undefined;
  if (parts.length > 0 && !isObject(value)) throw new ResultError(`The result must be an object, not ${show(value)}`);

  const texts = new Map(parts.map((part) => [part, textOf(Object(value)[part.name], part, `The result ${part.name}`)]));
  const members = parts.map((part) => {
    const text = texts.get(part);
    return `${JSON.stringify(part.name)}:${baseOf(part.shape) === "string" ? JSON.stringify(text) : text}`;
  });
  texts.set(result, parts.length > 0 ? `{${members.join(",")}}` : textOf(value, result, "The result"));
  for (const [port, text] of texts) {
    const path = given.get(port);
    if (path !== undefined) writeFileSync(path, text);
  }
  return [...texts.keys()].some((port) => given.has(port)) ? undefined : texts.get(result);
}

/** As Kubeflow Pipelines parses it. It does not trim a string, so there is no line end. */
function textOf(value: unknown, { shape }: Port, name: string): string {
  const base = baseOf(shape);
  const json = base === "list" || base === "object" ? toJson(value, name) : undefined;
  const problem = misfit(json === undefined ? value : JSON.parse(json), shape, name, false);
  if (problem) throw new ResultError(problem);
  return json ?? String(value);
}

/** Left to itself, JSON turns NaN into null and a Map into {}. */
function toJson(whole: unknown, name: string): string | undefined {
  return JSON.stringify(whole, (_key, value: unknown) => {
    const lost = typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value));
    if (!lost && !(value instanceof Map || value instanceof Set)) return value;
    throw new ResultError(`${name} holds ${lost ? value : "a Map or a Set"}, which JSON cannot`);
  });
}
