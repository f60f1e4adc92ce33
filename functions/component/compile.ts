import { setImmediate } from "node:timers/promises";
import { InputError } from "../../shared/errors/index.js";
import { bundle } from "./bundle/index.js";
import { bundleRuntime } from "./bundle/runtime.js";
import type { Compiled } from "./compiled.js";
import { kebabCase } from "./names.js";
import type { ComponentRequest } from "./request.js";
import { loadCompiler } from "./signature/compiler.js";
import { type Read, readSignature } from "./signature/index.js";
import { readTsconfig, type Tsconfig } from "./signature/tsconfig.js";
import type { Source } from "./source/open.js";

let runtimeText: string | undefined;

/** A function's signature, and its main.mjs. The same files give the same bytes, wherever they are. */
export async function compile(
  source: Source,
  request: Pick<ComponentRequest, "export" | "name">,
): Promise<{ record: Compiled; program: string }> {
  const exportName = request.export ?? "default";
  await import("esbuild");
  // The bundler's process starts, and makes the runtime, while this one is busy with the compiler.
  const [runtime, { tsconfig, ...read }] = await Promise.all([
    // The archive that the cloud runs has this folder beside its code too.
    runtimeText ?? bundleRuntime(new URL("runtime/", import.meta.url)),
    setImmediate().then(() => readTypes(source, exportName)),
  ]);
  runtimeText = runtime;
  const signature = { ...read.signature, name: request.name ?? (kebabCase(read.signature.name) || "component") };
  const { program, contents, warnings } = await bundle({ source, tsconfig, exportName, signature, runtime });
  const all = [...tsconfig.warnings, ...read.warnings, ...warnings];
  return { record: { entry: source.entry, signature, contents, warnings: all }, program };
}

export function readTypes(source: Source, exportName: string): Read & { tsconfig: Tsconfig } {
  const ts = loadCompiler();
  try {
    const tsconfig = readTsconfig(ts, source);
    return { tsconfig, ...readSignature(ts, source, tsconfig, exportName) };
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new InputError("bad-source", `${source.entry}, or a file that it needs, is nested too deeply to be read`, {
      fix: "Look for an expression or a type that is hundreds of levels deep, and break it up.",
      cause,
    });
  }
}
