/** The kernels that turn residuals into samples. Their conventions are in kernels.ts. */
import { add, each, exported, get, i32, set, times } from "../../../../../shared/wasm/index.js";
import { load, pick, splat, store } from "../vectors.js";
import { i64, widen } from "./integers.js";

/**
 * It makes two samples a turn, which share their loads, and may write one past the end. The newest stays in a register
 * and is added last, as the next waits on it.
 */
export function predict(order: number): string {
  const slot = (back: number): string => `offset=${8 * (order - back)} ${get("$oldest")}`;
  const accumulate = (sum: string, back: number): string =>
    back > order ? "" : set(sum, i64("add", sum, i64("mul", "$sample", `$c${back}`)));
  const residual = i64("xor", i64("shr_u", "$sample", 1), i64("sub", 0, i64("and", "$sample", 1)));
  const finish = (sum: string, back: number): string => `
    ${set("$sample", `(i64.load ${slot(back)})`)}
    ${set("$newest", i64("add", residual, i64("shr_s", i64("add", sum, i64("mul", "$newest", "$c1")), widen("$shift"))))}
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

/**
 * For when a sample fits in 32 bits before its shift, and then sums may wrap on the way. It makes four samples a turn, and
 * may write three past the end. `$sums0` gathers their sums, `$sums1` those of the next four, and so on. Each new sample
 * is added into all of them, so none is read back from memory. `order` is a multiple of four.
 */
export function predictNarrow(order: number): string {
  const blocks = order / 4;
  // The coefficients for four samples in a row, the first of which is `ahead` of the new one.
  const weights = (ahead: number): string => `$weights${ahead + 2}`;
  const prepare = (ahead: number): string => {
    const first = ahead < 1 ? get("$zero") : splat("$coefficients", 8 * (ahead - 1));
    return set(weights(ahead), pick(first, ahead === order ? "$zero" : weights(ahead + 1), [0, 4, 5, 6]));
  };
  /** Adds the sample at `place`, counted from the first of the four, wherever it has a part. */
  const spread = (sample: string, place: number): string => {
    const into = (block: number): string => {
      const [ahead, sums] = [4 * block - place, `$sums${block}`];
      if (ahead < -2 || ahead > order) return "";
      return set(sums, `(i32x4.add ${get(sums)} (i32x4.mul ${get("$sample")} ${get(weights(ahead))}))`);
    };
    return `${set("$sample", sample)} ${times(blocks + 1, into)}`;
  };
  const samples = `(i32x4.shr_s ${get("$sums0")} ${get("$shift")})`;
  const lows = (of: (pair: string) => string): string => pick(of(load("$at")), of(load("$at", 16)), [0, 2, 4, 6]);
  const signs = `(i32x4.shr_s (i32x4.shl ${lows(get)} ${get(31)}) ${get(31)})`;
  const sizes = lows((pair) => `(i64x2.shr_u ${pair} ${get(1)})`);
  const residuals = `(i32x4.shl (v128.xor ${sizes} ${signs}) ${get("$shift")})`;
  const four = `
    ${set("$sums0", `(i32x4.add ${get("$sums0")} ${residuals})`)}
    ${times(4, (place) => `${set("$made", samples)} ${spread(pick("$made", "$made", Array(4).fill(place)), place)}`)}
    ${store("$at", `(i64x2.extend_low_i32x4_s ${get("$made")})`)}
    ${store("$at", `(i64x2.extend_high_i32x4_s ${get("$made")})`, 16)}
    ${times(blocks + 1, (block) => set(`$sums${block}`, block < blocks ? `$sums${block + 1}` : "$zero"))}`;
  const body = `
    ${times(order + 3, (index) => prepare(order - index))}
    ${times(order, (index) => spread(splat(i32("sub", "$at", 8 * (index + 1))), -1 - index))}
    ${each("$at", "$at", "$end", 32, four)}`;
  const names = `${times(blocks + 1, (block) => `$sums${block}`)} ${times(order + 3, (index) => weights(index - 2))}`;
  const locals = { v128: `$zero $sample $made ${names.replaceAll("\n", " ")}` };
  return exported(`predictNarrow${order}`, { i32: "$at $end $coefficients $shift" }, locals, body);
}
