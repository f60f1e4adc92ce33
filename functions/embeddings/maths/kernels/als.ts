/**
 * One row's least squares, by conjugate gradients from the row's present value. The other side has been whitened, so
 * the system is (I + Σ |r| y yᵀ) x = Σ_{r > 0} (1 + r) y, over the row's scores r.
 */
import { add, at, each, get, int, set, times } from "../../../../shared/wasm/index.js";
import { type DenseKernels, denseText } from "./dense.js";
import { kernelsByWidth, load, locals, numbered, params, plus, product, spreadTotal, store, sumOf } from "./lanes.js";

export type AlsKernels = DenseKernels & Record<"solve", unknown>;

/** A thread's residual, direction and the direction's image, with a cache line or more between threads. */
export const SCRATCH_ROWS = 20;

/** The residual's squared length, relative to the solution's, at which single precision has no more to give. */
const CONVERGED = 1e-12;

export const alsKernels = kernelsByWidth<AlsKernels>(
  (width) => denseText(width) + vectorFunctions(width) + passes(width) + solveRow(width) + solve(width),
);

const ENTRIES = "$first $end $indexes $scores $others";
const passOn = (names: string): string => names.replace(/\S+/g, get);
const f32 = (operation: string, ...operands: string[]): string => `(f32.${operation} ${operands.map(get).join(" ")})`;
const ONE = "(f32.const 1)";

function vectorFunctions(width: number): string {
  const fours = width / 4;
  const scaled = (i: number): string => product(`(f32x4.splat ${get("$factor")})`, load("$b", i));
  return `
    (func $dot ${params("$a $b")} (result f32) ${locals("$dot", "v128")}
      ${dotInto("$a", "$b", fours)} (f32x4.extract_lane 0 ${get("$dot")}))
    ;; out = a + factor * b
    (func $combine ${params("$out $a")} ${params("$factor", "f32")} ${params("$b")}
      ${times(fours, (i) => store("$out", i, plus(load("$a", i), scaled(i))))})`;
}

function dotInto(a: string, b: string, fours: number): string {
  const terms = sumOf(fours, (i) => product(load(a, i), load(b, i)));
  return set("$dot", terms) + spreadTotal("$dot");
}

/** The two passes over a row's entries. Each adds a multiple of every y, which follows from s = x·y. */
function passes(width: number): string {
  const fours = width / 4;
  const pass = (name: string, start: (four: string) => string, factor: string): string => {
    const oneEntry = `
      ${set("$y", at("$others", int("$indexes", "$entry"), 4 * width))}
      ${set("$score", `(f32.load ${at("$scores", "$entry")})`)}
      ${dotInto("$x", "$y", fours)}
      ${set("$s", `(f32x4.extract_lane 0 ${get("$dot")})`)}
      ${factor}
      ${times(fours, (i) => set(`$sum${i}`, plus(`$sum${i}`, product("$factor", load("$y", i)))))}`;
    return `
      (func ${name} ${params(`${ENTRIES} $x $out`)} (result f32) ${locals("$entry $y")}
        ${locals("$score $s $wanted $pull $loss", "f32")} ${locals("$dot $factor", "v128")} ${numbered("$sum", fours)}
        ${times(fours, (i) => set(`$sum${i}`, start(load("$x", i))))}
        ${each("$entry", "$first", "$end", 1, oneEntry)}
        ${times(fours, (i) => store("$out", i, `$sum${i}`))}
        ${get("$loss")})`;
  };
  const miss = f32("sub", "$wanted", "$s");
  // The identity already counts every pair as a zero of weight 1, so an entry adds only its difference from that.
  const residual = `
    ${set("$wanted", `(f32.convert_i32_u ${f32("gt", "$score", "(f32.const 0)")})`)}
    ${set("$pull", f32("mul", f32("add", ONE, f32("abs", "$score")), miss))}
    ${set("$loss", f32("add", "$loss", f32("sub", f32("mul", "$pull", miss), f32("mul", "$s", "$s"))))}
    ${set("$factor", `(f32x4.splat ${f32("add", "$pull", "$s")})`)}`;
  const image = set("$factor", product("$dot", `(f32x4.splat ${f32("abs", "$score")})`));
  return pass("$residual", (four) => `(f32x4.neg ${four})`, residual) + pass("$image", (four) => four, image);
}

/** Gives the row's share of the loss afterwards. */
function solveRow(width: number): string {
  const dot = (a: string, b: string): string => `(call $dot ${get(a)} ${get(b)})`;
  const combine = (...operands: string[]): string => `(call $combine ${operands.map(get).join(" ")})`;
  const floor = f32("add", f32("mul", `(f32.const ${CONVERGED})`, dot("$x", "$x")), "(f32.const 1e-24)");
  const oneStep = `
    (br_if $solved ${f32("le", "$size", floor)})
    (drop (call $image ${passOn(`${ENTRIES} $p $image`)}))
    ${set("$length", f32("div", "$size", dot("$p", "$image")))}
    ${combine("$x", "$x", "$length", "$p")}
    ${combine("$r", "$r", f32("neg", "$length"), "$image")}
    ${set("$loss", f32("sub", "$loss", f32("mul", "$length", "$size")))}
    ${combine("$p", "$r", f32("div", dot("$r", "$r"), "$size"), "$p")}
    ${set("$size", dot("$r", "$r"))}`;
  return `
    (func $solveRow ${params(`${ENTRIES} $x $r $steps`)} (result f32)
      ${locals("$p $image $step")} ${locals("$size $length $loss", "f32")}
      ${set("$p", add("$r", 4 * width))} ${set("$image", add("$r", 8 * width))}
      ${set("$loss", f32("add", dot("$x", "$x"), `(call $residual ${passOn(`${ENTRIES} $x $r`)})`))}
      ${combine("$p", "$r", "(f32.const 0)", "$r")}
      ${set("$size", dot("$r", "$r"))}
      (block $solved ${each("$step", 0, "$steps", 1, oneStep)})
      ${get("$loss")})`;
}

function solve(width: number): string {
  const oneRow = `
    (f32.store ${at("$losses", "$row")}
      (call $solveRow ${int("$starts", "$row")} ${int("$starts", add("$row", 1))} ${passOn("$indexes $scores $others")}
        ${at("$own", "$row", 4 * width)} ${at("$scratch", "$thread", 4 * width * SCRATCH_ROWS)} ${get("$steps")}))`;
  return `
    (func (export "solve") ${params("$from $to $thread $starts $indexes $scores $others $own $losses $scratch $steps")}
      ${locals("$row")}
      ${each("$row", "$from", "$to", 1, oneRow)})`;
}
