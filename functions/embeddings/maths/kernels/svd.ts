/**
 * The product AᵀA·Q, where A is a matrix of ones with a weight for each row and a scale for each column.
 *
 * A group sums its items' rows of Q and at once adds the sum back to them, so nothing is kept for groups and A is never
 * transposed. A job does this for one panel of Q's columns and one slice of the groups, on a sheet of its own. The time
 * goes on waiting for memory, so an item's line on a sheet has its output beside its input, and lines are in order of
 * frequency.
 */
import { add, at, each, get, int, mul, set, times } from "../../../../shared/wasm/index.js";
import { type DenseKernels, denseText } from "./dense.js";
import { kernelsByWidth, load, locals, numbered, params, plus, product, store, ZEROS } from "./lanes.js";

export const PANEL = 16;
const FOURS = PANEL / 4;
const LINE_BYTES = 2 * 4 * PANEL;

export type SvdKernels = DenseKernels & Record<"pack" | "sweep" | "unpack", unknown>;

export const svdKernels = kernelsByWidth<SvdKernels>(
  (width) => denseText(width) + pack(width) + sweep(width) + unpack(width),
);

const SHEETS = "$items $basis $scales $places $sheets $slices";

/** A kernel over items. `onFour` is given each four floats' index in the item's `$row`, and in its `$line`. */
function transfer(
  name: string,
  width: number,
  first: string,
  onFour: (inRow: number, inLine: number) => string,
): string {
  const onePanel = (panel: number): string => {
    const sheet = add(mul("$slice", width / PANEL), panel);
    return `
      ${set("$line", at("$sheets", add(mul(sheet, "$items"), int("$places", "$item")), LINE_BYTES))}
      ${times(FOURS, (i) => onFour(FOURS * panel + i, i))}`;
  };
  const oneItem = `
    ${set("$row", at("$basis", "$item", 4 * width))}
    ${set("$scale", `(v128.load32_splat ${at("$scales", "$item")})`)}
    ${first}
    ${each("$slice", 0, "$slices", 1, times(width / PANEL, onePanel))}`;
  return `
    (func (export "${name}") ${params(`$from $to $thread ${SHEETS}`)} ${params("$shift", "f32")}
      ${locals("$item $row $line $slice")} ${locals("$scale", "v128")}
      ${each("$item", "$from", "$to", 1, oneItem)})`;
}

/** Copies the basis to the inputs, scaled, and clears the outputs. */
function pack(width: number): string {
  const copy = (inRow: number, inLine: number): string =>
    store("$line", inLine, product("$scale", load("$row", inRow))) + store("$line", FOURS + inLine, ZEROS);
  return transfer("pack", width, "", copy);
}

/** Replaces the basis by the sum of the slices' outputs, scaled, less `shift` times itself. */
function unpack(width: number): string {
  const factor = `(f32x4.splat (f32.neg ${get("$shift")}))`;
  const shifted = times(width / 4, (i) => store("$row", i, product(factor, load("$row", i))));
  const addOutput = (inRow: number, inLine: number): string =>
    store("$row", inRow, plus(load("$row", inRow), product("$scale", load("$line", FOURS + inLine))));
  return transfer("unpack", width, shifted, addOutput);
}

/** `indexes` holds the entries' places on a sheet. */
function sweep(width: number): string {
  const findLine = set("$line", at("$sheet", `(i32.load ${get("$entry")})`, LINE_BYTES));
  const eachLine = (body: (index: number) => string): string =>
    each("$entry", "$first", "$end", 4, findLine + times(FOURS, body));
  const oneGroup = `(call $group
    ${at("$indexes", int("$starts", "$g"))} ${at("$indexes", int("$starts", add("$g", 1)))}
    ${at("$sheets", "$job", mul("$items", LINE_BYTES))} (f32.load ${at("$weights", "$g")}))`;
  return `
    (func $group ${params("$first $end $sheet")} ${params("$weight", "f32")}
      ${locals("$entry $line")} ${numbered("$sum", FOURS)}
      ${eachLine((i) => set(`$sum${i}`, plus(`$sum${i}`, load("$line", i))))}
      ${times(FOURS, (i) => set(`$sum${i}`, product(`$sum${i}`, `(f32x4.splat ${get("$weight")})`)))}
      ${eachLine((i) => store("$line", FOURS + i, plus(`$sum${i}`, load("$line", FOURS + i))))})
    (func (export "sweep") ${params("$job $to $thread $items $starts $indexes $weights $cuts $sheets")}
      ${locals("$g $slice")}
      ${set("$slice", `(i32.div_u ${get("$job")} ${get(width / PANEL)})`)}
      ${each("$g", int("$cuts", "$slice"), int("$cuts", add("$slice", 1)), 1, oneGroup)})`;
}
