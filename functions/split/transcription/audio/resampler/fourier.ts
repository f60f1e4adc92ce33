/**
 * Fourier transforms of rows. A "row" is eight floats: one complex number of each of four transforms, as a vector of
 * real parts and a vector of imaginary ones. A `$span` is in bytes.
 *
 * A pass does the work of two radix-2 passes, on four rows that lie `$span` apart. An odd one is left for neighbours.
 */
import { add, at, each, exported, get, mul, set, times } from "../../../../../shared/wasm/index.js";
import { by, load, minus, plus, splat, store } from "../vectors.js";

export const LANES = 8;
export const ROW = LANES * 4;

type Complex = [real: string, imaginary: string];

const named = (name: string): Complex => [`$${name}r`, `$${name}i`];
const [A, B, C, D, T] = [named("a"), named("b"), named("c"), named("d"), named("t")];
const put = (to: Complex, from: Complex): string => `${get(from[0])} ${set(to[1], from[1])} (local.set ${to[0]})`;
const sum = (a: Complex, b: Complex): Complex => [plus(a[0], b[0]), plus(a[1], b[1])];
const difference = (a: Complex, b: Complex): Complex => [minus(a[0], b[0]), minus(a[1], b[1])];
/** a + ib, and a - ib. */
const sumAcross = (a: Complex, b: Complex): Complex => [minus(a[0], b[1]), plus(a[1], b[0])];
const differenceAcross = (a: Complex, b: Complex): Complex => [plus(a[0], b[1]), minus(a[1], b[0])];
const butterfly = (a: Complex, b: Complex): string => `${put(T, difference(a, b))} ${put(a, sum(a, b))} ${put(b, T)}`;

const rowAt = (index: number): string => (index === 0 ? "$row" : `$row${index}`);
const read = (to: Complex, index: number): string => put(to, [load(rowAt(index)), load(rowAt(index), 16)]);
const write = (index: number, [real, imaginary]: Complex): string =>
  `${store(rowAt(index), real)} ${store(rowAt(index), imaginary, 16)}`;

/** Turns a number by a multiple of the angle at `$turn`, clockwise if going forward. */
function turn(value: Complex, multiple: number, isForward: boolean): string {
  const address = at("$turns", "$turn", multiple);
  const scaled = (factor: string): Complex => [by(value[0], factor), by(value[1], factor)];
  return `${set("$cos", splat(address))} ${set("$sin", splat(address, 4))}
    ${put(value, (isForward ? differenceAcross : sumAcross)(scaled("$cos"), scaled("$sin")))}`;
}

function forwardFour(turned: boolean): string {
  const finish = (index: number, multiple: number, value: Complex): string =>
    `${put(T, value)} ${turned ? turn(T, multiple, true) : ""} ${write(index, T)}`;
  return `${read(A, 0)} ${read(C, 2)} ${butterfly(A, C)} ${read(B, 1)} ${read(D, 3)} ${butterfly(B, D)}
    ${write(0, sum(A, B))} ${finish(1, 2, difference(A, B))}
    ${finish(2, 1, differenceAcross(C, D))} ${finish(3, 3, sumAcross(C, D))}`;
}

function backwardFour(turned: boolean): string {
  const begin = (to: Complex, index: number, multiple: number): string =>
    `${read(to, index)} ${turned ? turn(to, multiple, false) : ""}`;
  return `${read(A, 0)} ${begin(B, 1, 2)} ${butterfly(A, B)} ${begin(C, 2, 1)} ${begin(D, 3, 3)} ${butterfly(C, D)}
    ${write(0, sum(A, C))} ${write(2, difference(A, C))}
    ${write(1, sumAcross(B, D))} ${write(3, differenceAcross(B, D))}`;
}

/** The first four of a group turn by nothing. */
function pass(four: (turned: boolean) => string): string {
  const others = times(3, (index) => set(rowAt(index + 1), add(rowAt(index), "$span")));
  const group = `
    ${set("$row", "$group")} ${others} ${four(false)}
    ${set("$turn", 0)} ${set("$last", add("$group", "$span"))}
    ${each("$row", add("$group", ROW), "$last", ROW, `${set("$turn", add("$turn", "$stride"))} ${others} ${four(true)}`)}`;
  return `${set("$stride", `(i32.div_u ${mul("$size", 2 * ROW)} ${get("$span")})`)}
    ${each("$group", "$rows", "$end", mul("$span", 4), group)}`;
}

/** Runs `then` if the count of rows is an odd power of two, after a pass over neighbours. */
function oddPass(then = ""): string {
  const pair = `${set("$row1", add("$row", ROW))} ${read(A, 0)} ${read(B, 1)}
    ${write(0, sum(A, B))} ${write(1, difference(A, B))}`;
  const isOdd = `(i32.and (i32.ctz ${get("$count")}) ${get(1)})`;
  return `(if ${isOdd} (then ${each("$row", "$rows", "$end", 2 * ROW, pair)} ${then}))`;
}

function transform(name: string, body: string): string {
  const locals = {
    i32: "$end $span $stride $group $last $turn $row $row1 $row2 $row3",
    v128: `${[A, B, C, D, T].flat().join(" ")} $cos $sin`,
  };
  const end = set("$end", at("$rows", "$count", ROW));
  return exported(name, { i32: "$rows $count $turns $size" }, locals, `${end} ${body}`);
}

export function forward(): string {
  const body = `${set("$span", mul("$count", ROW / 4))}
    (loop ${pass(forwardFour)}
      ${set("$span", `(i32.shr_u ${get("$span")} ${get(2)})`)}
      (br_if 0 (i32.ge_u ${get("$span")} ${get(ROW)})))
    ${oddPass()}`;
  return transform("forward", body);
}

export function backward(): string {
  const body = `${set("$span", ROW)} ${oddPass(set("$span", 2 * ROW))}
    ${each("$span", "$span", mul("$count", ROW), mul("$span", 3), pass(backwardFour))}`;
  return transform("backward", body);
}
