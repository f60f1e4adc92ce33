/** Shorthands for WebAssembly text on four floats at a time. */
import { defineKernels, get, type Kernels, set, times } from "../../../../shared/wasm/index.js";

/** The `index`th four floats from an address. */
export function load(address: string, index = 0): string {
  return `(v128.load offset=${16 * index} ${get(address)})`;
}

export function store(address: string, index: number, value: string): string {
  return `(v128.store offset=${16 * index} ${get(address)} ${get(value)})`;
}

export function plus(a: string, b: string): string {
  return `(f32x4.add ${get(a)} ${get(b)})`;
}

export function product(a: string, b: string): string {
  return `(f32x4.mul ${get(a)} ${get(b)})`;
}

export const ZEROS = "(v128.const i32x4 0 0 0 0)";

/** The sum of some terms, added as a tree so that the additions need not wait for each other. */
export function sumOf(count: number, term: (index: number) => string, first = 0): string {
  const half = count >> 1;
  return half === 0 ? term(first) : plus(sumOf(half, term, first), sumOf(count - half, term, first + half));
}

/** Puts the sum of a local's four floats in each of them. */
export function spreadTotal(local: string): string {
  const swapped = (order: number[]): string =>
    `(i8x16.shuffle ${order.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte)).join(" ")}
      ${get(local)} ${get(local)})`;
  return set(local, plus(local, swapped([2, 3, 0, 1]))) + set(local, plus(local, swapped([1, 0, 3, 2])));
}

export function params(names: string, type = "i32"): string {
  return declare("param", names, type);
}

export function locals(names: string, type = "i32"): string {
  return declare("local", names, type);
}

/** The locals `prefix0`, `prefix1` and so on. */
export function numbered(prefix: string, count: number): string {
  return times(count, (index) => locals(prefix + index, "v128"));
}

function declare(kind: string, names: string, type: string): string {
  return names.replace(/\S+/g, (name) => `(${kind} ${name} ${type})`);
}

/** Kernels whose loops along a row are unrolled, and so are assembled once for each width. */
export function kernelsByWidth<Exports>(functions: (width: number) => string): (width: number) => Kernels<Exports> {
  const made = new Map<number, Kernels<Exports>>();
  return (width) => {
    const kernels = made.get(width) ?? defineKernels<Exports>(() => functions(width));
    made.set(width, kernels);
    return kernels;
  };
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
