/** Shorthands for WebAssembly's integer instructions. */
import { get, type Operand } from "../../../../../shared/wasm/index.js";

export const i64 = (name: string, ...operands: Operand[]): string =>
  `(i64.${name} ${operands.map((one) => (typeof one === "number" ? `(i64.const ${one})` : get(one))).join(" ")})`;
export const widen = (value: string): string => i64("extend_i32_u", value);
