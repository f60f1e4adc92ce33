/** Shorthands for WebAssembly's vectors of four floats. */
import { get } from "../../../../shared/wasm/index.js";

const op = (name: string) => (a: string, b: string) => `(f32x4.${name} ${get(a)} ${get(b)})`;
export const [plus, minus, by] = [op("add"), op("sub"), op("mul")];

export const load = (address: string, offset = 0): string => `(v128.load offset=${offset} ${get(address)})`;
export const splat = (address: string, offset = 0): string => `(v128.load32_splat offset=${offset} ${get(address)})`;
export const store = (address: string, value: string, offset = 0): string =>
  `(v128.store offset=${offset} ${get(address)} ${get(value)})`;

/** Four of the eight lanes of two vectors. */
export function pick(a: string, b: string, lanes: number[]): string {
  const bytes = lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte));
  return `(i8x16.shuffle ${bytes.join(" ")} ${get(a)} ${get(b)})`;
}
