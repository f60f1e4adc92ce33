import { createRequire } from "node:module";
import type TypeScript from "typescript";
import { type CachedModule, requireCached } from "../../../shared/code-cache/index.js";

export type Compiler = typeof TypeScript;

let loaded: CachedModule<Compiler> | undefined;

/** Compiling the compiler's own 9 MB takes longer than all else that a run does, so V8's work is kept for the next. */
export function loadCompiler(): Compiler {
  if (!loaded) {
    loaded = requireCached<Compiler>(createRequire(import.meta.url).resolve("typescript"));
    // A signature is read without a pause, so by then the compiler has been used.
    setImmediate(loaded.save);
  }
  return loaded.exports;
}
