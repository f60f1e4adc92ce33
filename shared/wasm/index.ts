/** WebAssembly SIMD kernels, written as text in TypeScript modules and assembled on first use. */
export { defineKernels, type Kernels } from "./kernels.js";
export { add, at, each, exported, get, i32, int, mul, type Operand, set, times, total } from "./text.js";
export type { Argument, Team } from "./threads.js";
export { MOST_BYTES, Workspace } from "./workspace.js";
