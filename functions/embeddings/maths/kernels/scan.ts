import { at, each, get, set, times, total } from "../../../../shared/wasm/index.js";
import { kernelsByWidth, load, locals, numbered, params, product, sumOf } from "./lanes.js";

export interface ScanKernels {
  /** The first item from `from` whose score reaches `floor`, or else `to`. Its score is stored at `out`. */
  next(from: number, to: number, floor: number, query: number, vectors: number, scales: number, out: number): number;
}

/**
 * A score is the dot product times the item's scale. Rows are not padded: the query is, with zeros, which cancel what
 * is read of the next row.
 */
export const scanKernels = kernelsByWidth<ScanKernels>((dimensions) => {
  const fours = Math.ceil(dimensions / 4);
  const terms = sumOf(fours, (i) => product(`$query${i}`, load("$row", i)));
  const oneItem = `
    ${set("$row", at("$vectors", "$item", 4 * dimensions))}
    ${set("$dot", terms)}
    ${set("$score", `(f32.mul ${total("$dot")} (f32.load ${at("$scales", "$item")}))`)}
    (if (f32.ge ${get("$score")} ${get("$floor")})
      (then (f32.store ${get("$out")} ${get("$score")}) (return ${get("$item")})))`;
  return `
    (func (export "next") ${params("$from $to")} ${params("$floor", "f32")} ${params("$query $vectors $scales $out")}
      (result i32) ${locals("$item $row")} ${locals("$score", "f32")} ${locals("$dot", "v128")}
      ${numbered("$query", fours)}
      ${times(fours, (i) => set(`$query${i}`, load("$query", i)))}
      ${each("$item", "$from", "$to", 1, oneItem)}
      ${get("$to")})`;
});
