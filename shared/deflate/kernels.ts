/**
 * The loops over bytes and over tokens. A token is 32 bits: from the lowest up, its literal or length symbol (9), the
 * length's extra bits (5), its distance symbol (5) and the distance's extra bits (13).
 */
import { add, at, defineKernels, each, exported, get, i32, int, type Operand, set } from "../wasm/index.js";

export interface DeflateKernels {
  /** Turns the input into tokens, and counts their symbols, until either ends. Gives where it stopped. */
  tokenise(from: number, end: number): number;
  /** Writes those tokens from this bit of the memory on, and gives the bit after them. */
  emit(bit: number): number;
}

export const PIECE_BYTES = 2 ** 20;
const TOKENS = 32_768;
const WINDOW = 32_768;
const HASH_BITS = 14;
const LONGEST = 258;
/** How many earlier places with the same eight bytes are tried. */
const TRIES = 4;

const K = 1024;
/** Addresses. The tables start as zeros, which lie more than a window before the input. */
export const LAYOUT = {
  tokensEnd: 0,
  mainCounts: 4 * K,
  farCounts: 6 * K,
  /** For each symbol: its word, above that its length (from bit 16), and its length with the extra bits (from bit 24). */
  mainWords: 8 * K,
  farWords: 10 * K,
  shortHeads: 64 * K,
  longHeads: 128 * K,
  chain: 192 * K,
  tokens: 320 * K,
  input: 448 * K,
  output: 512 * K + PIECE_BYTES,
  end: 576 * K + 2 * PIECE_BYTES,
};

const when = (condition: string, body: string): string => `(if ${condition} (then ${body}))`;
const bump = (address: string): string => i32("store", address, add(i32("load", address), 1));
const bitsOf = (value: Operand, from: number, count: number): string =>
  i32("and", i32("shr_u", value, from), 2 ** count - 1);
const inWindow = i32("le_u", i32("sub", "$at", "$from"), WINDOW);
const link = (place: string): string => at(LAYOUT.chain, i32("and", place, WINDOW - 1));

/** Sets `$long` and `$short` to the tables' slots for the eight and the four bytes at a place. */
function hash(place: string): string {
  const long = `(i64.shr_u (i64.mul (i64.load ${get(place)}) (i64.const 0x1e3779b97f4a7c15)) (i64.const ${64 - HASH_BITS}))`;
  const short = i32("shr_u", i32("mul", i32("load", place), 0x1e3779b1), 32 - HASH_BITS);
  return `${set("$long", at(LAYOUT.longHeads, i32("wrap_i64", long)))} ${set("$short", at(LAYOUT.shortHeads, short))}`;
}

function remember(place: string): string {
  return `${i32("store", link(place), i32("load", "$long"))} ${i32("store", "$long", place)} ${i32("store", "$short", place)}`;
}

/** Keeps the match at `$from` if it is the longest so far. It may look past the input's end, but counts nothing there. */
function tryMatch(): string {
  const load = (base: string): string => `(v128.load ${add(base, "$found")})`;
  return `${set("$found", 0)}
    (loop
      ${set("$same", i32("ctz", i32("xor", `(i8x16.bitmask (i8x16.eq ${load("$from")} ${load("$at")}))`, -1)))}
      ${when(i32("eq", "$same", 16), `${set("$found", add("$found", 16))} (br_if 1 ${i32("lt_u", "$found", "$most")})`)})
    ${set("$found", add("$found", "$same"))}
    ${set("$found", `(select ${get("$found")} ${get("$most")} ${i32("lt_u", "$found", "$most")})`)}
    ${when(i32("gt_u", "$found", "$length"), `${set("$length", "$found")} ${set("$distance", i32("sub", "$at", "$from"))}`)}`;
}

function search(): string {
  const lastFour = (base: string): string => i32("load", add(base, i32("sub", "$length", 3)));
  const firstFourSame = i32("eq", i32("load", "$from"), i32("load", "$at"));
  return `${set("$most", i32("sub", "$end", "$at"))}
    ${when(i32("gt_u", "$most", LONGEST), set("$most", LONGEST))}
    ${hash("$at")} ${set("$length", 3)} ${set("$from", i32("load", "$long"))} ${set("$tries", TRIES)}
    (block $done (loop $next
      (br_if $done ${i32("eqz", i32("and", inWindow, firstFourSame))})
      ${when(i32("eq", lastFour("$from"), lastFour("$at")), `${tryMatch()} (br_if $done ${i32("eq", "$length", "$most")})`)}
      ${set("$from", i32("load", link("$from")))} ${set("$tries", i32("sub", "$tries", 1))}
      (br_if $next ${get("$tries")})))
    ${set("$from", i32("load", "$short"))}
    ${when(i32("and", i32("and", i32("lt_u", "$length", 8), inWindow), firstFourSame), tryMatch())}
    ${remember("$at")}`;
}

/** Each doubling of a length has four symbols, and of a distance two. */
function matchToken(): string {
  const symbolOf = (value: string, step: number): string => `
    ${set("$bits", i32("sub", 31 - step, i32("clz", i32("or", value, 2 ** step))))}
    ${set("$symbol", add(i32("shl", "$bits", step), i32("shr_u", value, "$bits")))}
    ${set("$extra", i32("and", value, i32("sub", i32("shl", 1, "$bits"), 1)))}`;
  return `${symbolOf(i32("sub", "$length", 3), 2)} ${set("$symbol", add("$symbol", 257))}
    ${when(i32("eq", "$length", LONGEST), `${set("$symbol", 285)} ${set("$extra", 0)}`)}
    ${bump(at(LAYOUT.mainCounts, "$symbol"))} ${set("$token", i32("or", "$symbol", i32("shl", "$extra", 9)))}
    ${symbolOf(i32("sub", "$distance", 1), 1)} ${bump(at(LAYOUT.farCounts, "$symbol"))}
    ${set("$token", i32("or", "$token", i32("or", i32("shl", "$symbol", 14), i32("shl", "$extra", 19))))}`;
}

/** Only the ends of a match are remembered, and the longer nothing has matched, the more bytes go unsearched. */
function tokenise(): string {
  const locals =
    "$out $most $long $short $from $tries $found $same $length $distance $bits $symbol $extra $token $misses $resume $inner";
  const rememberInner = (place: string): string => `${set("$inner", place)} ${hash("$inner")} ${remember("$inner")}`;
  const hashable = (place: Operand): string => i32("le_u", add(place, 8), "$end");
  const next = add("$at", "$length");
  const body = `${set("$out", LAYOUT.tokens)}
    (loop $token
      ${set("$distance", 0)}
      ${when(
        i32("and", hashable("$at"), i32("ge_u", "$at", "$resume")),
        `${search()} ${set("$misses", add("$misses", 1))} ${set("$resume", add("$at", i32("shr_u", "$misses", 4)))}`,
      )}
      (if ${get("$distance")}
        (then ${matchToken()} ${set("$misses", 0)} ${set("$resume", 0)}
          ${when(hashable(next), [add("$at", 1), add(next, -2), add(next, -1)].map(rememberInner).join(" "))}
          ${set("$at", next)})
        (else ${set("$token", i32("load8_u", "$at"))} ${bump(at(LAYOUT.mainCounts, "$token"))} ${set("$at", add("$at", 1))}))
      ${i32("store", "$out", "$token")} ${set("$out", add("$out", 4))}
      (br_if $token ${i32("and", i32("lt_u", "$at", "$end"), i32("lt_u", "$out", LAYOUT.tokens + 4 * TOKENS))}))
    ${i32("store", LAYOUT.tokensEnd, "$out")}`;
  return exported("tokenise", { i32: "$at $end" }, { i32: locals }, body, get("$at"));
}

/** A token takes at most 48 bits, so it fits beside the seven that may be left from the last. */
function emit(): string {
  const wide = (value: Operand): string => `(i64.extend_i32_u ${get(value)})`;
  const put = (words: number, symbol: string, extra: string): string => `
    ${set("$word", int(words, symbol))}
    ${set("$held", `(i64.or ${get("$held")} (i64.shl ${wide(i32("or", bitsOf("$word", 0, 16), i32("shl", extra, bitsOf("$word", 16, 8))))} ${wide("$count")}))`)}
    ${set("$count", add("$count", i32("shr_u", "$word", 24)))}`;
  const token = `${set("$token", i32("load", "$next"))}
    ${put(LAYOUT.mainWords, bitsOf("$token", 0, 9), bitsOf("$token", 9, 5))}
    ${when(bitsOf("$token", 8, 1), put(LAYOUT.farWords, bitsOf("$token", 14, 5), bitsOf("$token", 19, 13)))}
    (i64.store ${get("$out")} ${get("$held")})
    ${set("$out", add("$out", i32("shr_u", "$count", 3)))}
    ${set("$held", `(i64.shr_u ${get("$held")} ${wide(i32("and", "$count", 56))})`)}
    ${set("$count", i32("and", "$count", 7))}`;
  const body = `${set("$out", i32("shr_u", "$bit", 3))} ${set("$count", i32("and", "$bit", 7))}
    ${set("$held", wide(i32("and", i32("load8_u", "$out"), i32("sub", i32("shl", 1, "$count"), 1))))}
    ${each("$next", LAYOUT.tokens, i32("load", LAYOUT.tokensEnd), 4, token)}
    (i64.store ${get("$out")} ${get("$held")})`;
  const locals = { i32: "$out $count $next $token $word", i64: "$held" };
  return exported("emit", { i32: "$bit" }, locals, body, add(i32("shl", "$out", 3), "$count"));
}

export const deflateKernels = defineKernels<DeflateKernels>(() => `${tokenise()} ${emit()}`);
