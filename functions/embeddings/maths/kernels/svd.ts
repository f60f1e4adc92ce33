/**
 * The product AᵀA·Q, where A is a matrix of ones with a weight for each row and a scale for each column.
 *
 * Q is cut into panels one cache line wide. A group sums its items' lines and at once adds the sum back to them, so
 * nothing is kept for groups, A is never transposed, and a panel stays in the cache. A job is one panel for one slice
 * of the groups, with an output of its own.
 */
import { add, at, each, get, int, mul, set, times } from "../../../../shared/wasm/index.js";
import { type DenseKernels, denseText } from "./dense.js";
import { kernelsByWidth, load, locals, numbered, params, plus, product, store, ZEROS } from "./lanes.js";

export const PANEL = 16;
const LINE = 4 * PANEL;
const FOURS = PANEL / 4;

export type SvdKernels = DenseKernels & Record<"pack" | "sweep" | "unpack", unknown>;

export const svdKernels = kernelsByWidth<SvdKernels>(
  (width) => denseText(width) + pack(width) + sweep(width) + unpack(width),
);

/** The address of an item's line in a panel. */
function lineOf(panels: string, panel: string | number): string {
  return at(panels, add(mul(panel, "$items"), "$item"), LINE);
}

/** Copies the basis into panels, scaled. */
function pack(width: number): string {
  const oneItem = `
    ${set("$row", at("$basis", "$item", 4 * width))}
    ${set("$scale", `(v128.load32_splat ${at("$scales", "$item")})`)}
    ${times(width / PANEL, (panel) =>
      times(FOURS, (i) => store(lineOf("$panels", panel), i, product("$scale", load("$row", FOURS * panel + i)))),
    )}`;
  return `
    (func (export "pack") ${params("$from $to $thread $items $basis $scales $panels")}
      ${locals("$item $row")} ${locals("$scale", "v128")}
      ${each("$item", "$from", "$to", 1, oneItem)})`;
}

function sweep(width: number): string {
  const eachLine = (panel: string, body: (index: number) => string): string =>
    each(
      "$entry",
      "$first",
      "$end",
      4,
      set("$line", at(panel, `(i32.load ${get("$entry")})`, LINE)) + times(FOURS, body),
    );
  const oneGroup = `(call $group
    ${at("$indexes", int("$starts", "$g"))} ${at("$indexes", int("$starts", add("$g", 1)))}
    ${get("$input")} ${get("$output")} (f32.load ${at("$weights", "$g")}))`;
  return `
    (func $group ${params("$first $end $input $output")} ${params("$weight", "f32")}
      ${locals("$entry $line")} ${numbered("$sum", FOURS)}
      ${eachLine("$input", (i) => set(`$sum${i}`, plus(`$sum${i}`, load("$line", i))))}
      ${times(FOURS, (i) => set(`$sum${i}`, product(`$sum${i}`, `(f32x4.splat ${get("$weight")})`)))}
      ${eachLine("$output", (i) => store("$line", i, plus(`$sum${i}`, load("$line", i))))})
    (func (export "sweep") ${params("$job $to $thread $items $starts $indexes $weights $cuts $panels $outputs")}
      ${locals("$g $slice $input $output")}
      ${set("$slice", `(i32.div_u ${get("$job")} ${get(width / PANEL)})`)}
      ${set("$input", at("$panels", `(i32.rem_u ${get("$job")} ${get(width / PANEL)})`, mul("$items", LINE)))}
      ${set("$output", at("$outputs", "$job", mul("$items", LINE)))}
      ${each("$g", int("$cuts", "$slice"), int("$cuts", add("$slice", 1)), 1, oneGroup)})`;
}

/** Replaces the basis by the sum of the slices' outputs, scaled, plus `shift` times itself. Clears the outputs. */
function unpack(width: number): string {
  const addPanel = (panel: number): string => `
    ${set("$line", lineOf("$outputs", add(mul("$slice", width / PANEL), panel)))}
    ${times(FOURS, (i) => {
      const four = FOURS * panel + i;
      return (
        store("$row", four, plus(load("$row", four), product("$scale", load("$line", i)))) + store("$line", i, ZEROS)
      );
    })}`;
  const oneItem = `
    ${set("$row", at("$basis", "$item", 4 * width))}
    ${set("$scale", `(v128.load32_splat ${at("$scales", "$item")})`)}
    ${times(width / 4, (i) => store("$row", i, product(`(f32x4.splat ${get("$shift")})`, load("$row", i))))}
    ${each("$slice", 0, "$slices", 1, times(width / PANEL, addPanel))}`;
  return `
    (func (export "unpack") ${params("$from $to $thread $items $basis $scales $outputs $slices")}
      ${params("$shift", "f32")} ${locals("$item $row $line $slice")} ${locals("$scale", "v128")}
      ${each("$item", "$from", "$to", 1, oneItem)})`;
}
