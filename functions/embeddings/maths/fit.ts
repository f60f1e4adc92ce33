import type { State } from "./checkpoint.js";
import type { Vectors } from "./types.js";

/** What a method supplies. `openTraining` adds the counting of steps, saving and resuming. */
export interface Fit {
  /** With the state, all that there is to save. */
  readonly floats: Float32Array;
  /** Readies the floats for the first step. When `warm`, they hold those of an earlier fit. */
  begin(warm: boolean): State;
  step(state: State): Promise<State>;
  vectors(state: State): Vectors;
  close(): Promise<void>;
}

export interface FitOptions {
  dimensions: number;
  seed: number;
  threads: number;
}
