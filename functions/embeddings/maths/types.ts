/** A vector for each item, one after another. */
export interface Vectors {
  count: number;
  dimensions: number;
  values: Float32Array;
}

/** `pmi-als` takes item-by-item scores, with both orders and the diagonal. The others take groups by items. */
export type Method = "balanced-svd" | "svd" | "pmi-als";

export interface TrainingOptions {
  method: Method;
  dimensions: number;
  seed: number;
  /** Defaults to the core count. It changes the result by rounding at most. */
  threads?: number;
  /** What `save` gave, for the same matrix and options. */
  resume?: Uint8Array;
  /** What `save` gave after a finished fit of a similar matrix with the same items. It shortens this fit. */
  warmStart?: Uint8Array;
}

export interface Training {
  readonly done: boolean;
  /** Steps taken, and the most that there will be. */
  readonly progress: { steps: number; of: number };
  /** One pass or so over the matrix. */
  step(): Promise<void>;
  save(): Uint8Array;
  /** Once done. An item with no entry gets a zero vector. */
  vectors(): Vectors;
  /** Ends the threads. */
  close(): Promise<void>;
}

export interface TrainingSize {
  method: Method;
  rows: number;
  columns: number;
  entries: number;
  dimensions: number;
}

export interface TrainingCost {
  /** At the peak, with the caller's copy of the matrix and a checkpoint. */
  bytes: number;
  /** On one slow core. */
  stepSeconds: number;
  /** False when no machine can train it, since WebAssembly addresses 4 GiB. */
  addressable: boolean;
}

export interface HitRate {
  /** How many groups were tried. With none, the other figures are 0. */
  sample: number;
  hitRate: number;
  /** The hit rate of offering the most frequent items that the group lacks. */
  popularity: number;
  /** `hitRate / popularity`, with half a hit added to each so that it is always finite, and its 95% interval. */
  lift: number;
  liftInterval: [number, number];
}
