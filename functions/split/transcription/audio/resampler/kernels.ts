/** The resampler's inner loops. Rows are described in fourier.ts. */
import {
  add,
  at,
  defineKernels,
  each,
  exported,
  get,
  type Kernels,
  mul,
  set,
  times,
} from "../../../../../shared/wasm/index.js";
import { by, load, pick, plus, splat, store } from "../vectors.js";
import { backward, forward, ROW } from "./fourier.js";

export interface ResamplerKernels {
  /**
   * Each output is some inputs weighted by one of `phases` filters. Between outputs, `phase` advances by `step`.
   * `count` is a multiple of four, here and in the next two.
   */
  interpolate(
    input: number,
    output: number,
    count: number,
    filters: number,
    phases: number,
    step: number,
    phase: number,
  ): void;
  /** Lane k of the rows takes the samples from k * hop on. */
  gather(samples: number, rows: number, count: number, hop: number): void;
  scatter(samples: number, rows: number, count: number, hop: number): void;
  /** The Fourier transform, left in bit-reversed order. `turns` holds cos and sin of 2πk / size. */
  forward(rows: number, count: number, turns: number, size: number): void;
  /** From bit-reversed order back to time, unscaled. */
  backward(rows: number, count: number, turns: number, size: number): void;
  /** Filters a spectrum and adds each bin to its neighbour, the one that it aliases with at half the rate. */
  fold(rows: number, count: number, gains: number): void;
}

/** Swaps the lanes of the vectors `$v0` to `$v3` with their numbers, and hands each result to `use`. */
function transposed(use: (vector: string, index: number) => string): string {
  const half = (first: number): string => `
    ${set("$low", pick("$v0", "$v1", [first, first + 4, first + 1, first + 5]))}
    ${set("$high", pick("$v2", "$v3", [first, first + 4, first + 1, first + 5]))}
    ${use(pick("$low", "$high", [0, 1, 4, 5]), first)} ${use(pick("$low", "$high", [2, 3, 6, 7]), first + 1)}`;
  return half(0) + half(2);
}
const VECTORS = "$v0 $v1 $v2 $v3 $low $high";

/** Its loop over the taps is written out. Phases are counted in bytes of filters. */
function interpolate(taps: number): string {
  const term = (index: number): string => by(load("$input", 16 * index), load("$weights", 16 * index));
  const sample = (index: number): string => `
    ${set("$weights", add("$filters", "$phase"))}
    ${term(0)} ${times(taps / 4 - 1, (before) => `${term(before + 1)} (f32x4.add)`)} (local.set $v${index})
    ${set("$phase", add("$phase", "$step"))} ${set("$input", add("$input", "$whole"))}
    (if (i32.ge_u ${get("$phase")} ${get("$phases")}) (then
      ${set("$phase", `(i32.sub ${get("$phase")} ${get("$phases")})`)} ${set("$input", add("$input", 4))}))`;
  const four = `${times(4, sample)}
    ${transposed((vector, index) => set("$sum", index === 0 ? vector : plus("$sum", vector)))} ${store("$output", "$sum")}`;
  const body = `
    ${set("$whole", mul(`(i32.div_u ${get("$step")} ${get("$phases")})`, 4))}
    ${set("$step", `(i32.rem_u ${get("$step")} ${get("$phases")})`)}
    ${["$step", "$phase", "$phases"].map((name) => set(name, mul(name, 4 * taps))).join(" ")}
    ${set("$end", at("$output", "$count"))}
    ${each("$output", "$output", "$end", 16, four)}`;
  const parameters = "$input $output $count $filters $phases $step $phase";
  return exported("interpolate", { i32: parameters }, { i32: "$whole $end $weights", v128: `$sum ${VECTORS}` }, body);
}

/** Four rows at a time: their real parts, and then their imaginary ones. */
function transpose(name: "gather" | "scatter"): string {
  const part = (half: number): string => {
    const lane = (index: number): string => at("$samples", "$hop", 4 * (4 * half + index));
    const offset = (index: number): number => ROW * index + 16 * half;
    return name === "gather"
      ? times(4, (index) => set(`$v${index}`, load(lane(index)))) +
          transposed((vector, index) => store("$rows", vector, offset(index)))
      : times(4, (index) => set(`$v${index}`, load("$rows", offset(index)))) +
          transposed((vector, index) => store(lane(index), vector));
  };
  const body = `${set("$end", at("$rows", "$count", ROW))}
    ${each("$rows", "$rows", "$end", 4 * ROW, `${times(2, part)} ${set("$samples", add("$samples", 16))}`)}`;
  return exported(name, { i32: "$samples $rows $count $hop" }, { i32: "$end", v128: VECTORS }, body);
}

function fold(): string {
  const part = (offset: number): string =>
    plus(by(load("$from", offset), splat("$gains")), by(load("$from", offset + ROW), splat("$gains", 4)));
  const row = `${store("$rows", part(0))} ${store("$rows", part(16), 16)} ${set("$rows", add("$rows", ROW))} ${set("$gains", add("$gains", 8))}`;
  const body = `${set("$end", at("$rows", "$count", ROW))} ${each("$from", "$rows", "$end", 2 * ROW, row)}`;
  return exported("fold", { i32: "$rows $count $gains" }, { i32: "$from $end" }, body);
}

const byTaps = new Map<number, Kernels<ResamplerKernels>>();

export function resamplerKernels(taps: number): Kernels<ResamplerKernels> {
  const functions = (): string =>
    [interpolate(taps), transpose("gather"), transpose("scatter"), forward(), backward(), fold()].join("\n");
  const kernels = byTaps.get(taps) ?? defineKernels<ResamplerKernels>(functions);
  byTaps.set(taps, kernels);
  return kernels;
}
