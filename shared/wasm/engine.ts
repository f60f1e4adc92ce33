/** The part of the WebAssembly global that we use. TypeScript declares it only with the browser's types. */
import { PermanentError } from "../errors/index.js";

export interface Memory {
  readonly buffer: ArrayBuffer;
}

export type Module = object;

interface Engine {
  Memory: new (limits: { initial: number; maximum: number; shared: boolean }) => Memory;
  Module: new (bytes: Uint8Array) => Module;
  Instance: new (module: Module, imports: object) => { exports: unknown };
}

export function webAssembly(): Engine {
  const engine = (globalThis as { WebAssembly?: unknown }).WebAssembly;
  if (engine) return engine as Engine;
  throw new PermanentError("no-webassembly", "This Node has WebAssembly turned off", {
    fix: "Run it without --jitless or --no-expose-wasm.",
  });
}
