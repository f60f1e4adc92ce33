/**
 * The FLAC decoder's loops over samples. Samples are 64-bit integers, since the side channel of 32-bit audio needs 33
 * bits. Each loop runs from the address `$at` up to `$end`, and a `$bit` counts from the start of the memory.
 */
import { add, defineKernels, each, get, set, times } from "../../../../../shared/wasm/index.js";
import { exported } from "../exported.js";

/** A predictor runs in the first of these orders that holds it, with zeros for its other coefficients. */
export const ORDERS = [2, 4, 6, 8, 12, 32] as const;
export const STEREO_MODES = ["leftSide", "sideRight", "midSide"] as const;

type Predictors = Record<
  `predict${(typeof ORDERS)[number]}`,
  (at: number, end: number, coefficients: number, shift: number) => void
>;
/** These turn a pair of channels into left and right. */
type Stereo = Record<(typeof STEREO_MODES)[number], (at: number, end: number, second: number) => void>;

export interface FlacKernels extends Predictors, Stereo {
  /** Reads signed numbers of `width` bits, which is at least one. */
  unpack(at: number, end: number, bit: number, width: number): void;
  /** Reads Rice codes, and returns the bit after them. It gives up soon after `lastBit`. */
  rice(at: number, end: number, bit: number, parameter: number, lastBit: number): number;
  shiftLeft(at: number, end: number, bits: number): void;
  /** Adds each sample, times `scale`, to an array of 32-bit floats. */
  addScaled(at: number, end: number, sums: number, scale: number): void;
}

type Operand = string | number;
const i32 = (name: string, ...operands: Operand[]): string => `(i32.${name} ${operands.map(get).join(" ")})`;
const i64 = (name: string, ...operands: Operand[]): string =>
  `(i64.${name} ${operands.map((one) => (typeof one === "number" ? `(i64.const ${one})` : get(one))).join(" ")})`;
const widen = (value: string): string => i64("extend_i32_u", value);
const eachSample = (body: string): string => each("$at", "$at", "$end", 8, body);

/** The next bits, from the top down. At least WINDOW of them are real. WebAssembly swaps bytes only in vectors. */
const WINDOW = 57;
function nextBits(): string {
  const bytes = `(v128.load64_zero ${i32("shr_u", "$bit", 3)})`;
  const swapped = `(i8x16.swizzle ${bytes} (v128.const i8x16 7 6 5 4 3 2 1 0 0 0 0 0 0 0 0 0))`;
  return i64("shl", `(i64x2.extract_lane 0 ${swapped})`, widen(i32("and", "$bit", 7)));
}

function unpack(): string {
  const value = i64("shr_s", nextBits(), widen(i32("sub", 64, "$width")));
  const body = eachSample(`${i64("store", "$at", value)} ${set("$bit", add("$bit", "$width"))}`);
  return exported("unpack", { i32: "$at $end $bit $width" }, {}, body);
}

/** A code is some zeros, a one, and `$parameter` bits. The window is filled again only when a code runs out of it. */
function rice(): string {
  const refill = `
    (if ${i32("gt_u", "$bit", "$lastBit")} (then (return ${get("$bit")})))
    (if ${i32("eq", "$limit", add("$bit", WINDOW))} (then ;; Too long for even a full window, so it starts with 24 zeros.
      ${set("$skipped", i64("add", "$skipped", 24))} ${set("$bit", add("$bit", 24))}))
    ${set("$window", nextBits())} ${set("$limit", add("$bit", WINDOW))}`;
  const low = i64("and", i64("rotl", "$window", "$length"), "$mask");
  const code = `
    ${set("$zeros", i64("clz", "$window"))}
    ${set("$length", i64("add", "$zeros", i64("add", "$width", 1)))}
    ${set("$after", add("$bit", i32("wrap_i64", "$length")))}
    (if ${i32("gt_u", "$after", "$limit")} (then ${refill} (br $code)))
    ${set("$folded", i64("or", i64("shl", i64("add", "$zeros", "$skipped"), "$width"), low))}
    ${i64("store", "$at", i64("xor", i64("shr_u", "$folded", 1), i64("sub", 0, i64("and", "$folded", 1))))}
    ${set("$window", i64("shl", "$window", "$length"))} ${set("$bit", "$after")} ${set("$skipped", "(i64.const 0)")}
    ${set("$at", add("$at", 8))}
    (br_if $code ${i32("lt_u", "$at", "$end")})`;
  const body = `
    ${set("$width", widen("$parameter"))} ${set("$mask", i64("sub", i64("shl", 1, "$width"), 1))}
    (if ${i32("lt_u", "$at", "$end")} (then (loop $code ${code})))`;
  const locals = { i32: "$limit $after", i64: "$window $width $mask $zeros $skipped $length $folded" };
  return exported("rice", { i32: "$at $end $bit $parameter $lastBit" }, locals, body, get("$bit"));
}

/**
 * It makes two samples a turn, which share their loads, and may write one past the end. The newest stays in a register
 * and is added last, as the next waits on it.
 */
function predict(order: number): string {
  const slot = (back: number): string => `offset=${8 * (order - back)} ${get("$oldest")}`;
  const accumulate = (sum: string, back: number): string =>
    back > order ? "" : set(sum, i64("add", sum, i64("mul", "$sample", `$c${back}`)));
  const finish = (sum: string, back: number): string => `
    ${set("$newest", i64("add", `(i64.load ${slot(back)})`, i64("shr_s", i64("add", sum, i64("mul", "$newest", "$c1")), widen("$shift"))))}
    (i64.store ${slot(back)} ${get("$newest")})`;
  const older = (back: number): string =>
    `${set("$sample", `(i64.load ${slot(back)})`)} ${accumulate("$first", back)} ${accumulate("$second", back + 1)}`;
  const pair = `
    ${set("$oldest", i32("sub", "$at", 8 * order))}
    ${set("$first", "(i64.const 0)")} ${set("$second", i64("mul", "$newest", "$c2"))}
    ${times(order - 1, (index) => older(order - index))}
    ${finish("$first", 0)} ${finish("$second", -1)}`;
  const body = `
    ${times(order, (index) => set(`$c${index + 1}`, i64("load", add("$coefficients", 8 * index))))}
    ${set("$newest", i64("load", i32("sub", "$at", 8)))}
    ${each("$at", "$at", "$end", 16, pair)}`;
  const names = Array.from({ length: order }, (_, index) => `$c${index + 1}`).join(" ");
  const locals = { i32: "$oldest", i64: `$newest $sample $first $second ${names}` };
  return exported(`predict${order}`, { i32: "$at $end $coefficients $shift" }, locals, body);
}

function stereo(name: keyof Stereo, left: string, right: string): string {
  const pair = `
    ${set("$a", i64("load", "$at"))} ${set("$b", i64("load", "$second"))}
    ${i64("store", "$at", left)} ${i64("store", "$second", right)} ${set("$second", add("$second", 8))}`;
  return exported(name, { i32: "$at $end $second" }, { i64: "$a $b" }, eachSample(pair));
}

function shiftLeft(): string {
  const body = eachSample(i64("store", "$at", i64("shl", i64("load", "$at"), widen("$bits"))));
  return exported("shiftLeft", { i32: "$at $end $bits" }, {}, body);
}

function addScaled(): string {
  const scaled = `(f64.mul (f64.convert_i32_s ${i32("load", "$at")}) ${get("$scale")})`;
  const sum = `(f32.demote_f64 (f64.add (f64.promote_f32 (f32.load ${get("$sums")})) ${scaled}))`;
  const body = eachSample(`(f32.store ${get("$sums")} ${sum}) ${set("$sums", add("$sums", 4))}`);
  return exported("addScaled", { i32: "$at $end $sums", f64: "$scale" }, {}, body);
}

export const flacKernels = defineKernels<FlacKernels>(() => {
  const rightOfMid = i64("sub", "$a", i64("shr_s", "$b", 1));
  return [
    unpack(),
    rice(),
    ...ORDERS.map(predict),
    stereo("leftSide", "$a", i64("sub", "$a", "$b")),
    stereo("sideRight", i64("add", "$a", "$b"), "$b"),
    stereo("midSide", i64("add", rightOfMid, "$b"), rightOfMid),
    shiftLeft(),
    addScaled(),
  ].join("\n");
});
