import { createRequire } from "node:module";
import type TypeScript from "typescript";

export type Compiler = typeof TypeScript;

/** With `import()`, Node first scans all 9 MB for exports, which takes twice as long as running it. */
export function loadCompiler(): Compiler {
  return createRequire(import.meta.url)("typescript");
}
