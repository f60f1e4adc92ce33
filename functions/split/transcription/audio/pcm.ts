/** To and from 16-bit samples, several at a time. */
import { add, at, defineKernels, each, exported, get, set, times, Workspace } from "../../../../shared/wasm/index.js";
import { by, load, store } from "./vectors.js";

/** Samples pass through the kernels' memory this many at a time. */
const PIECE = 8192;

/** Both work in place, and may go a few samples past `count`. */
interface PcmKernels {
  mixStereo(samples: number, count: number): void;
  /** Returns 0 if any was out of range, or not a number. */
  round(samples: number, count: number): number;
}

const END = set("$end", at("$samples", "$count"));
const floats = (value: number): string => `(v128.const f32x4 ${times(4, () => `${value}`)})`;

function mixStereo(): string {
  const sums = `(f32x4.convert_i32x4_s (i32x4.dot_i16x8_s ${load("$samples")} ${get("$ones")}))`;
  const body = `${END} ${set("$ones", `(i16x8.splat ${get(1)})`)} ${set("$half", floats(0.5))}
    ${each("$samples", "$samples", "$end", 16, store("$samples", by(sums, "$half")))}`;
  return exported("mixStereo", { i32: "$samples $count" }, { i32: "$end", v128: "$ones $half" }, body);
}

/** Adding 1.5 × 2²³ to a small float leaves the nearest whole number in its low bits. */
function round(): string {
  const whole = (name: string, offset: number): string => `
    ${set(name, `(i32x4.sub (f32x4.add ${load("$at", offset)} ${get("$rounder")}) ${get("$rounder")})`)}
    ${set("$seen", `(v128.or ${get("$seen")} (i32x4.add ${get(name)} ${get("$middle")}))`)}`;
  const eight = `${whole("$a", 0)} ${whole("$b", 16)}
    ${store("$samples", `(i16x8.narrow_i32x4_s ${get("$a")} ${get("$b")})`)} ${set("$samples", add("$samples", 16))}`;
  const body = `${END} ${set("$rounder", floats(1.5 * 2 ** 23))} ${set("$middle", `(i32x4.splat ${get(2 ** 15)})`)}
    ${each("$at", "$samples", "$end", 32, eight)}`;
  const fitted = `(i32.eqz (v128.any_true (i32x4.shr_u ${get("$seen")} ${get(16)})))`;
  const locals = { i32: "$at $end", v128: "$a $b $seen $rounder $middle" };
  return exported("round", { i32: "$samples $count" }, locals, body, fitted);
}

const pcmKernels = defineKernels<PcmKernels>(() => `${mixStereo()} ${round()}`);

export class Pcm {
  private static opened: Promise<Pcm> | undefined;
  private readonly room: Float32Array;

  /** One serves every track, as it keeps nothing between calls. */
  static open(): Promise<Pcm> {
    const build = async (workspace: Workspace): Promise<Pcm> => new Pcm(workspace, await pcmKernels.open(workspace));
    Pcm.opened ??= build(new Workspace(4 * PIECE));
    return Pcm.opened;
  }

  private constructor(
    workspace: Workspace,
    private readonly kernels: PcmKernels,
  ) {
    this.room = workspace.floats(PIECE);
  }

  /** Fills `means` from little-endian pairs of 16-bit samples. */
  mixStereo(pairs: Uint8Array, means: Float32Array): void {
    const { room } = this;
    const bytes = new Uint8Array(room.buffer, room.byteOffset, room.byteLength);
    for (let done = 0; done < means.length; done += PIECE) {
      const count = Math.min(PIECE, means.length - done);
      bytes.set(pairs.subarray(4 * done, 4 * (done + count)));
      this.kernels.mixStereo(room.byteOffset, count);
      means.set(room.subarray(0, count), done);
    }
  }

  /** Rounds halves to even, and says whether all of them fitted. */
  round(samples: Float32Array, pcm: Int16Array): boolean {
    const { room } = this;
    let fitted = true;
    for (let done = 0; done < samples.length; done += PIECE) {
      const piece = samples.subarray(done, done + PIECE);
      room.set(piece);
      room.fill(0, piece.length, piece.length + 8);
      if (!this.kernels.round(room.byteOffset, piece.length)) fitted = false;
      pcm.set(new Int16Array(room.buffer, room.byteOffset, piece.length), done);
    }
    return fitted;
  }
}
