export type SearchKind = "exact" | "usearch";

export interface IndexOptions {
  /** The gate that the index tunes itself to pass. It aims for 0.95 even when this is lower. */
  minRecall: number;
  seed: number;
  threads?: number;
  /** Catalogs of up to this many items are searched exactly. */
  exactUpTo?: number;
}

export interface BuiltIndex {
  kind: SearchKind;
  /** The names of the files written in the folder. */
  files: string[];
  /** For the user, such as that usearch is missing. */
  warnings: string[];
}

export interface Match {
  id: string;
  /** The cosine. */
  score: number;
}

export interface IndexQuality {
  /** At 20, against exact search. */
  recall: number;
  /** The mean of single queries, in seconds. */
  latency: number;
  queries: number;
}

/** A version's lookup and index, opened. It needs no closing. */
export interface Matcher {
  readonly kind: SearchKind;
  readonly ids: readonly string[];
  readonly dimensions: number;
  readonly warnings: readonly string[];
  has(id: string): boolean;
  /** The mean of the known ids' vectors as trained; zeros when none is known. */
  lookup(ids: readonly string[]): { vector: Float32Array; unknown: string[] };
  /** Best first, without the query's own items. Empty when no id is known, or their mean is zero. */
  match(ids: readonly string[], show: number): { matches: Match[]; unknown: string[] };
  /** On a seeded sample of the stored vectors. */
  measure(seed: number): IndexQuality;
}
