import { fileURLToPath } from "node:url";
import type { BuildOptions } from "esbuild";

export const FOR_NODE = {
  bundle: true,
  write: false,
  format: "esm",
  platform: "node",
  target: "node20",
  charset: "utf8",
  logLevel: "silent",
} as const satisfies BuildOptions;

/** The argument parser and its kin, as one module. */
export async function bundleRuntime(folder: URL): Promise<string> {
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    ...FOR_NODE,
    stdin: { contents: 'export { main } from "./index.js";', resolveDir: fileURLToPath(folder) },
    absWorkingDir: fileURLToPath(folder),
    tsconfigRaw: {},
  });
  return outputFiles.map(({ text }) => text).join("");
}
