import { existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Call, UsageError } from "./arguments.js";
import { baseOf, isObject, misfit, show } from "./shapes.js";
import type { Port, Signature } from "./signature.js";

/** The function ended, but did not give what its type promises. */
export class ResultError extends Error {}

function pathsOf(ports: readonly Port[], { given }: Call): Array<{ flag: string; path: string }> {
  return ports.flatMap((port) => {
    const path = given.get(port);
    return path === undefined ? [] : { flag: port.flag, path };
  });
}

export function filesOf({ parameters }: Signature, call: Call, role: "input" | "output"): ReturnType<typeof pathsOf> {
  return pathsOf(
    parameters.filter(({ file }) => file?.role === role),
    call,
  );
}

/** Done before the call, so that a wrong path costs no work, and no input is written over. */
export function prepareFiles(signature: Signature, call: Call): void {
  const taken = new Map<string, string>();
  for (const { flag, path } of filesOf(signature, call, "input")) {
    if (!existsSync(path)) throw new UsageError(`${flag} ${show(path)} does not exist`);
    if (!isDevice(path)) taken.set(identityOf(path), flag);
  }
  const results = pathsOf([...signature.parts, ...(signature.result ? [signature.result] : [])], call);
  for (const output of [...filesOf(signature, call, "output"), ...results]) {
    const { flag, path } = output;
    if (path === "") throw new UsageError(`${flag} must be a path, and is empty`);
    try {
      mkdirSync(dirname(path), { recursive: true });
    } catch (error) {
      throw new UsageError(`The folder for ${flag} ${show(path)} cannot be made (${Object(error).code})`);
    }
    if (isDevice(path)) continue;
    if (results.includes(output) && (path.endsWith("/") || statSync(path, { throwIfNoEntry: false })?.isDirectory()))
      throw new UsageError(`${flag} must be a file, and ${show(path)} is a folder`);
    const other = taken.get(identityOf(path));
    if (other) throw new UsageError(`${other} and ${flag} name the same file`);
    taken.set(identityOf(path), flag);
  }
}

/** Such as /dev/stdout, or a shell's <(...). */
function isDevice(path: string): boolean {
  return /^\/(dev|proc)\/(?!shm\/)/.test(path);
}

/** The same by whatever links a file is reached. Its folder exists. */
function identityOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
}

export function unwritten(signature: Signature, call: Call): { flag: string; path: string } | undefined {
  return filesOf(signature, call, "output").find(({ path }) => !existsSync(path));
}

/** Writes nothing unless every result is right. Returns the result's text if no flag gave it a place. */
export function writeResults(signature: Signature, call: Call, value: unknown): string | undefined {
  const { result, parts } = signature;
  const { given } = call;
  const absent = unwritten(signature, call);
  if (absent) throw new ResultError(`The function wrote nothing to ${absent.flag} ${absent.path}`);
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
