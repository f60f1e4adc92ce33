/** Kernels on a tall matrix of `width` floats a row, where `width` is a multiple of 4. */
import { add, at, each, get, mul, set, times } from "../../../../shared/wasm/index.js";
import { load, locals, numbered, params, plus, product, store, ZEROS } from "./lanes.js";

export type DenseKernels = Record<"gram" | "multiply", unknown>;

export function denseText(width: number): string {
  return gram(width) + multiply(width);
}

/** Adds the upper triangle of MᵀM, in doubles, to the part that belongs to this stride of rows. */
function gram(width: number): string {
  const pair = `(f64x2.promote_low_f32x4 (v128.load64_zero ${at("$row", "$j")}))`;
  return `
    (func $addOuter ${params("$row $part")} ${locals("$i $j $cell")} ${locals("$factor", "v128")}
      ${each(
        "$i",
        0,
        width,
        1,
        `${set("$factor", `(f64x2.splat (f64.promote_f32 (f32.load ${at("$row", "$i")})))`)}
        ${each(
          "$j",
          `(i32.and ${get("$i")} ${get(-2)})`,
          width,
          2,
          `${set("$cell", at("$part", add(mul("$i", width), "$j"), 8))}
          ${store("$cell", 0, `(f64x2.add ${load("$cell")} (f64x2.mul ${get("$factor")} ${pair}))`)}`,
        )}`,
      )})
    (func (export "gram") ${params("$from $to $thread $matrix $parts $stride")} ${locals("$r $part")}
      ${set("$part", at("$parts", `(i32.div_u ${get("$from")} ${get("$stride")})`, 8 * width * width))}
      ${each("$r", "$from", "$to", 1, `(call $addOuter ${at("$matrix", "$r", 4 * width)} ${get("$part")})`)})`;
}

/** Multiplies each row by a square matrix. The output may be the input. */
function multiply(width: number): string {
  const fours = width / 4;
  const addLine = `
    ${set("$factor", `(v128.load32_splat ${at("$row", "$k")})`)}
    ${set("$line", at("$square", "$k", 4 * width))}
    ${times(fours, (i) => set(`$sum${i}`, plus(`$sum${i}`, product("$factor", load("$line", i)))))}`;
  const oneRow = `
    ${set("$row", at("$input", "$r", 4 * width))}
    ${times(fours, (i) => set(`$sum${i}`, ZEROS))}
    ${each("$k", 0, width, 1, addLine)}
    ${set("$row", at("$output", "$r", 4 * width))}
    ${times(fours, (i) => store("$row", i, `$sum${i}`))}`;
  return `
    (func (export "multiply") ${params("$from $to $thread $input $square $output")}
      ${locals("$r $k $row $line")} ${locals("$factor", "v128")} ${numbered("$sum", fours)}
      ${each("$r", "$from", "$to", 1, oneRow)})`;
}
