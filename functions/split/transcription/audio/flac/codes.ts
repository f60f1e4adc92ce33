/** The kernels that read bits. Their conventions are in kernels.ts. */
import { add, each, exported, get, i32, set, times } from "../../../../../shared/wasm/index.js";
import { load, store } from "../vectors.js";
import { i64, widen } from "./integers.js";

/** Eight bytes, the first on top. WebAssembly swaps bytes only in vectors. */
function wordAt(address: string): string {
  const bytes = `(v128.load64_zero ${get(address)})`;
  return `(i64x2.extract_lane 0 (i8x16.swizzle ${bytes} (v128.const i8x16 7 6 5 4 3 2 1 0 0 0 0 0 0 0 0 0)))`;
}

/** The next bits, from the top down. At least WINDOW of them are real. */
const WINDOW = 57;
const nextBits = (): string => i64("shl", wordAt(i32("shr_u", "$bit", 3)), widen(i32("and", "$bit", 7)));

export function unpack(): string {
  const value = i64("shr_s", nextBits(), widen(i32("sub", 64, "$width")));
  const body = each("$at", "$at", "$end", 8, `${i64("store", "$at", value)} ${set("$bit", add("$bit", "$width"))}`);
  return exported("unpack", { i32: "$at $end $bit $width" }, {}, body);
}

/** A code is some zeros, a one, and `$parameter` bits. The window is filled again only when a code runs out of it. */
export function rice(): string {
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
    ${i64("store", "$at", i64("or", i64("shl", i64("add", "$zeros", "$skipped"), "$width"), low))}
    ${set("$window", i64("shl", "$window", "$length"))} ${set("$bit", "$after")} ${set("$skipped", "(i64.const 0)")}
    ${set("$at", add("$at", 8))}
    (br_if $code ${i32("lt_u", "$at", "$end")})`;
  const body = `
    ${set("$width", widen("$parameter"))} ${set("$mask", i64("sub", i64("shl", 1, "$width"), 1))}
    (if ${i32("lt_u", "$at", "$end")} (then (loop $code ${code})))`;
  const locals = { i32: "$limit $after", i64: "$window $width $mask $zeros $skipped $length" };
  return exported("rice", { i32: "$at $end $bit $parameter $lastBit" }, locals, body, get("$bit"));
}

/**
 * `$window` holds `$held` bits, and is topped up to 56 or more from `$byte`, an address that is known a turn ahead, so
 * that no code waits for a load. Where the three do not fit, and for the last one or two, it calls `rice`.
 */
export function shortRice(): string {
  const code = (index: number): string => `
    ${set("$zeros", i64("clz", "$turned"))} ${set("$length", i64("add", "$zeros", "$tail"))}
    ${set("$turned", i64("rotl", "$turned", "$length"))} ${set("$used", index ? i64("add", "$used", "$length") : "$length")}
    (i64.store offset=${8 * index} ${get("$at")} ${i64("add", i64("mul", "$zeros", "$unit"), i64("and", "$turned", "$mask"))})`;
  const position = i32("sub", i32("shl", "$byte", 3), i32("wrap_i64", "$held"));
  const slowly = (end: string): string =>
    `(call $rice ${["$at", end, position, "$parameter", "$lastBit"].map(get).join(" ")})`;
  const begin = `
    (if ${i32("gt_u", "$bit", "$lastBit")} (then (return ${get("$bit")})))
    ${set("$window", nextBits())} ${set("$byte", add(i32("shr_u", "$bit", 3), 7))}
    ${set("$held", widen(i32("sub", 56, i32("and", "$bit", 7))))}`;
  const three = `
    ${set("$window", i64("or", "$window", i64("shr_u", wordAt("$byte"), "$held")))}
    ${set("$byte", add("$byte", i32("shr_u", i32("xor", i32("wrap_i64", "$held"), 63), 3)))}
    ${set("$held", i64("or", "$held", 56))} ${set("$turned", "$window")} ${times(3, code)}
    (br_if $fitting ${i64("gt_u", "$used", "$held")})
    ${set("$window", i64("shl", "$window", "$used"))} ${set("$held", i64("sub", "$held", "$used"))}`;
  const body = `
    ${set("$tail", widen(add("$parameter", 1)))} ${set("$unit", i64("shl", 1, widen("$parameter")))}
    ${set("$mask", i64("sub", "$unit", 1))} ${set("$last", i32("sub", "$end", 16))}
    (loop $again ${begin}
      (block $fitting ${each("$at", "$at", "$last", 24, three)} (return ${slowly("$end")}))
      ${set("$bit", slowly(add("$at", 24)))} ${set("$at", add("$at", 24))} (br $again))`;
  const locals = { i32: "$byte $last", i64: "$window $held $turned $tail $unit $mask $zeros $length $used" };
  return exported("shortRice", { i32: "$at $end $bit $parameter $lastBit" }, locals, body, "(unreachable)");
}

/**
 * The CRC's polynomial is x¹⁶ + x¹⁵ + x² + 1. Its 128th power has the same terms with whole vectors for bits, so a vector
 * can be divided out by adding it to those 1, 14 and 16 further on.
 */
export function condense(): string {
  const onto = (ahead: number): string =>
    store("$at", `(v128.xor ${load("$at", 16 * ahead)} ${get("$word")})`, 16 * ahead);
  const word = `${set("$word", load("$at"))} ${[1, 14, 16].map(onto).join(" ")}`;
  const body = `(if ${i32("gt_u", i32("sub", "$end", "$at"), 17 * 16)}
    (then ${each("$at", "$at", i32("sub", "$end", 17 * 16), 16, word)}))`;
  return exported("condense", { i32: "$at $end" }, { v128: "$word" }, body, get("$at"));
}
