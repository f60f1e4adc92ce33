/**
 * The FLAC decoder's loops over samples. Samples are 64-bit integers, since the side channel of 32-bit audio needs 33
 * bits. Each loop runs from the address `$at` up to `$end`, and a `$bit` counts from the start of the memory.
 */
import { add, defineKernels, each, exported, get, set } from "../../../../../shared/wasm/index.js";
import { by, load, pick, store } from "../vectors.js";
import { condense, rice, shortRice, unpack } from "./codes.js";
import { i64, widen } from "./integers.js";
import { predict, predictNarrow } from "./predictors.js";

/** A predictor runs in the first of these orders that holds it, with zeros for its other coefficients. */
export const ORDERS = [4, 8, 12, 32] as const;
export const STEREO_MODES = ["leftSide", "sideRight", "midSide"] as const;

export type Predictor = (at: number, end: number, coefficients: number, shift: number) => void;
type Predictors = Record<`predict${"" | "Narrow"}${(typeof ORDERS)[number]}`, Predictor>;
/** These turn a pair of channels into left and right. */
type Stereo = Record<(typeof STEREO_MODES)[number], (at: number, end: number, second: number) => void>;

export interface FlacKernels extends Predictors, Stereo {
  /** Reads signed numbers of `width` bits, which is at least one. */
  unpack(at: number, end: number, bit: number, width: number): void;
  /** Folds 0, -1, 1, -2 to 0, 1, 2, 3, as Rice codes have them. Predictors take residuals so, and unfold several at once. */
  fold(at: number, end: number): void;
  /** Reads Rice codes, and returns the bit after them. It gives up soon after `lastBit`. */
  rice(at: number, end: number, bit: number, parameter: number, lastBit: number): number;
  /** The same, three codes at a time. It is quicker where three mostly fit in a window, but may run on to its `end` past `lastBit`. */
  shortRice(at: number, end: number, bit: number, parameter: number, lastBit: number): number;
  /** Shortens bytes in place to a last few that have the same CRC-16, and returns where those begin. */
  condense(at: number, end: number): number;
  shiftLeft(at: number, end: number, bits: number): void;
  /** Sets an array of 32-bit floats to the samples times `scale`, which is a power of two. */
  setScaled(at: number, end: number, sums: number, scale: number): void;
  /** Adds each sample, times `scale`, to an array of 32-bit floats. */
  addScaled(at: number, end: number, sums: number, scale: number): void;
}

const eachSample = (body: string): string => each("$at", "$at", "$end", 8, body);

function stereo(name: keyof Stereo, left: string, right: string): string {
  const pair = `
    ${set("$a", i64("load", "$at"))} ${set("$b", i64("load", "$second"))}
    ${i64("store", "$at", left)} ${i64("store", "$second", right)} ${set("$second", add("$second", 8))}`;
  return exported(name, { i32: "$at $end $second" }, { i64: "$a $b" }, eachSample(pair));
}

function fold(): string {
  const folded = i64("xor", i64("shl", i64("load", "$at"), 1), i64("shr_s", i64("load", "$at"), 63));
  return exported("fold", { i32: "$at $end" }, {}, eachSample(i64("store", "$at", folded)));
}

function shiftLeft(): string {
  const body = eachSample(i64("store", "$at", i64("shl", i64("load", "$at"), widen("$bits"))));
  return exported("shiftLeft", { i32: "$at $end $bits" }, {}, body);
}

/** Four at a time, so it may go three past the end. */
function setScaled(): string {
  const samples = `(f32x4.convert_i32x4_s ${pick(load("$at"), load("$at", 16), [0, 2, 4, 6])})`;
  const four = `${store("$sums", by(samples, "$scales"))} ${set("$sums", add("$sums", 16))}`;
  const body = `${set("$scales", `(f32x4.splat (f32.demote_f64 ${get("$scale")}))`)} ${each("$at", "$at", "$end", 32, four)}`;
  return exported("setScaled", { i32: "$at $end $sums", f64: "$scale" }, { v128: "$scales" }, body);
}

/** Two at a time, so it may go one past the end. */
function addScaled(): string {
  const samples = `(f64x2.convert_low_i32x4_s ${pick("$pair", "$pair", [0, 2, 0, 2])})`;
  const earlier = `(f64x2.promote_low_f32x4 (v128.load64_zero ${get("$sums")}))`;
  const sum = `(f32x4.demote_f64x2_zero (f64x2.add ${earlier} (f64x2.mul ${samples} ${get("$scales")})))`;
  const pair = `${set("$pair", load("$at"))} (v128.store64_lane 0 ${get("$sums")} ${sum}) ${set("$sums", add("$sums", 8))}`;
  const body = `${set("$scales", `(f64x2.splat ${get("$scale")})`)} ${each("$at", "$at", "$end", 16, pair)}`;
  return exported("addScaled", { i32: "$at $end $sums", f64: "$scale" }, { v128: "$pair $scales" }, body);
}

export const flacKernels = defineKernels<FlacKernels>(() => {
  const rightOfMid = i64("sub", "$a", i64("shr_s", "$b", 1));
  return [
    unpack(),
    rice(),
    shortRice(),
    condense(),
    ...ORDERS.map(predict),
    ...ORDERS.map(predictNarrow),
    stereo("leftSide", "$a", i64("sub", "$a", "$b")),
    stereo("sideRight", i64("add", "$a", "$b"), "$b"),
    stereo("midSide", i64("add", rightOfMid, "$b"), rightOfMid),
    fold(),
    shiftLeft(),
    setScaled(),
    addScaled(),
  ].join("\n");
});
