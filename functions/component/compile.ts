import { bundle } from "./bundle/index.js";
import { bundleRuntime } from "./bundle/runtime.js";
import type { Compiled } from "./compiled.js";
import { kebabCase } from "./names.js";
import type { ComponentRequest } from "./request.js";
import { loadCompiler } from "./signature/compiler.js";
import { readSignature } from "./signature/index.js";
import { readTsconfig } from "./signature/tsconfig.js";
import type { Source } from "./source/open.js";

let runtimeText: string | undefined;

/** A function's signature, and its main.mjs. The same files give the same bytes, wherever they are. */
export async function compile(
  source: Source,
  request: Pick<ComponentRequest, "export" | "name">,
): Promise<{ record: Compiled; program: string }> {
  // The archive that the cloud runs has this folder beside its code too.
  runtimeText ??= await bundleRuntime(new URL("runtime/", import.meta.url));
  const ts = loadCompiler();
  const exportName = request.export ?? "default";
  const tsconfig = readTsconfig(ts, source);
  const read = readSignature(ts, source, tsconfig, exportName);
  const signature = { ...read.signature, name: request.name ?? (kebabCase(read.signature.name) || "component") };
  const { program, contents, warnings } = await bundle({
    source,
    tsconfig,
    exportName,
    signature,
    runtime: runtimeText,
  });
  return {
    record: {
      entry: source.entry,
      signature,
      contents,
      warnings: [...tsconfig.warnings, ...read.warnings, ...warnings],
    },
    program,
  };
}
