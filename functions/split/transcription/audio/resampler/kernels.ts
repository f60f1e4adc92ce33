/**
 * The resampler's inner loops. A "row" is eight floats: one complex number of each of four transforms, as a vector of
 * real parts and a vector of imaginary ones. Pointers and sizes named `$bytes` or `$span` are in bytes.
 */
import { add, at, defineKernels, each, get, mul, set, times, total } from "../../../../../shared/wasm/index.js";
import { exported } from "../exported.js";

export const LANES = 8;
const ROW = LANES * 4;

export interface ResamplerKernels {
  /** Each output is `taps` inputs weighted by one of `phases` filters. Between outputs, `phase` advances by `step`. */
  interpolate(
    input: number,
    output: number,
    count: number,
    filters: number,
    taps: number,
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

const op = (name: string) => (a: string, b: string) => `(f32x4.${name} ${get(a)} ${get(b)})`;
const [plus, minus, by] = [op("add"), op("sub"), op("mul")];
const load = (address: string, offset = 0): string => `(v128.load offset=${offset} ${get(address)})`;
const splat = (address: string, offset = 0): string => `(v128.load32_splat offset=${offset} ${get(address)})`;
const storeRow = (address: string, real: string, imaginary: string): string =>
  `(v128.store ${get(address)} ${real}) (v128.store offset=16 ${get(address)} ${imaginary})`;

function interpolate(): string {
  const term = by(load(add("$input", "$k")), load(add("$filter", "$k")));
  const sample = `
    ${set("$filter", at("$filters", "$phase", "$bytes"))}
    ${set("$sum", by(load("$input"), load("$filter")))}
    ${each("$k", 16, "$bytes", 16, set("$sum", plus("$sum", term)))}
    (f32.store ${get("$output")} ${total("$sum")})
    ${set("$phase", add("$phase", "$step"))}
    ${set("$carry", `(i32.ge_u ${get("$phase")} ${get("$phases")})`)}
    ${set("$phase", `(i32.sub ${get("$phase")} ${mul("$carry", "$phases")})`)}
    ${set("$input", at(add("$input", "$whole"), "$carry"))}`;
  const body = `
    ${set("$bytes", mul("$taps", 4))}
    ${set("$whole", mul(`(i32.div_u ${get("$step")} ${get("$phases")})`, 4))}
    ${set("$step", `(i32.rem_u ${get("$step")} ${get("$phases")})`)}
    ${set("$end", at("$output", "$count"))}
    ${each("$output", "$output", "$end", 4, sample)}`;
  const parameters = "$input $output $count $filters $taps $phases $step $phase";
  return exported(
    "interpolate",
    { i32: parameters },
    { i32: "$bytes $whole $end $filter $k $carry", v128: "$sum" },
    body,
  );
}

function transpose(name: string, copy: (sample: string, lane: string) => string): string {
  const lanes = times(LANES, (lane) => copy(at("$samples", "$hop", 4 * lane), `offset=${4 * lane} ${get("$rows")}`));
  const rows = each("$rows", "$rows", "$end", ROW, `${lanes} ${set("$samples", add("$samples", 4))}`);
  return exported(
    name,
    { i32: "$samples $rows $count $hop" },
    { i32: "$end" },
    `${set("$end", at("$rows", "$count", ROW))} ${rows}`,
  );
}

/** Radix-2 passes, which pair the rows `$a` and `$b` that lie `$span` apart, from `first` and changing by `shift`. */
function transform(name: string, first: string | number, shift: "shl" | "shr_u", butterfly: string): string {
  const pair = `
    ${set("$b", add("$a", "$span"))}
    ${set("$ar", load("$a"))} ${set("$ai", load("$a", 16))} ${set("$br", load("$b"))} ${set("$bi", load("$b", 16))}
    ${set("$cos", splat("$turn"))} ${set("$sin", splat("$turn", 4))} ${set("$turn", add("$turn", "$stride"))}
    ${butterfly}`;
  const group = `${set("$turn", "$turns")} ${set("$half", add("$group", "$span"))} ${each("$a", "$group", "$half", ROW, pair)}`;
  const body = `
    ${set("$end", at("$rows", "$count", ROW))} ${set("$span", first)}
    (loop
      ${set("$stride", `(i32.div_u ${mul("$size", 4 * ROW)} ${get("$span")})`)}
      ${each("$group", "$rows", "$end", mul("$span", 2), group)}
      ${set("$span", `(i32.${shift} ${get("$span")} ${get(1)})`)}
      (br_if 0 (i32.and (i32.ge_u ${get("$span")} ${get(ROW)}) (i32.lt_u ${get("$span")} ${mul("$count", ROW)}))))`;
  const locals = { i32: "$end $span $stride $group $half $turn $a $b", v128: "$ar $ai $br $bi $cos $sin $tr $ti" };
  return exported(name, { i32: "$rows $count $turns $size" }, locals, body);
}

function forward(): string {
  const butterfly = `
    ${set("$tr", minus("$ar", "$br"))} ${set("$ti", minus("$ai", "$bi"))}
    ${storeRow("$a", plus("$ar", "$br"), plus("$ai", "$bi"))}
    ${storeRow("$b", plus(by("$tr", "$cos"), by("$ti", "$sin")), minus(by("$ti", "$cos"), by("$tr", "$sin")))}`;
  return transform("forward", mul("$count", ROW / 2), "shr_u", butterfly);
}

function backward(): string {
  const butterfly = `
    ${set("$tr", minus(by("$br", "$cos"), by("$bi", "$sin")))} ${set("$ti", plus(by("$bi", "$cos"), by("$br", "$sin")))}
    ${storeRow("$a", plus("$ar", "$tr"), plus("$ai", "$ti"))}
    ${storeRow("$b", minus("$ar", "$tr"), minus("$ai", "$ti"))}`;
  return transform("backward", ROW, "shl", butterfly);
}

function fold(): string {
  const part = (offset: number): string =>
    plus(by(load("$from", offset), splat("$gains")), by(load("$from", offset + ROW), splat("$gains", 4)));
  const row = `${storeRow("$rows", part(0), part(16))} ${set("$rows", add("$rows", ROW))} ${set("$gains", add("$gains", 8))}`;
  const body = `${set("$end", at("$rows", "$count", ROW))} ${each("$from", "$rows", "$end", 2 * ROW, row)}`;
  return exported("fold", { i32: "$rows $count $gains" }, { i32: "$from $end" }, body);
}

export const resamplerKernels = defineKernels<ResamplerKernels>(() =>
  [
    interpolate(),
    transpose("gather", (sample, lane) => `(f32.store ${lane} (f32.load ${sample}))`),
    transpose("scatter", (sample, lane) => `(f32.store ${sample} (f32.load ${lane}))`),
    forward(),
    backward(),
    fold(),
  ].join("\n"),
);
