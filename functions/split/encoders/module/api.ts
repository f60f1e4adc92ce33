/** What the author of an encoder module sees. These are types alone, so a module needs nothing of ours to run. */
import type { FileColumn, Row } from "../encoder.js";

export type EncoderRow = Readonly<Row>;

export interface EncoderContext {
  /** The file that one of the row's columns names, by default `path`. A row whose file is missing is left out. */
  read(column?: FileColumn): Promise<Buffer>;
  /** Adds the row to a warning of the run's, which gives this text, how many rows had it, and a few of their ids. */
  warn(text: string): void;
}

type OneOrMany<T> = T | readonly T[];

/**
 * Text and bytes become a bytes list. A `number` is always a float, and a `bigint` or a `boolean` an int64, so that a
 * feature's type never hangs on its value. Undefined, null and an empty array leave the feature out of the record.
 */
export type EncodedValue =
  | OneOrMany<string | Uint8Array>
  | OneOrMany<number>
  | OneOrMany<bigint | boolean>
  | Float32Array
  | Float64Array
  | Int8Array
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | null
  | undefined;

export type EncodedFeatures = Record<string, EncodedValue>;

/** A row's features, by name. `id` is added unless it is among them. If it throws, the row is left out. */
export type Encode = (row: EncoderRow, context: EncoderContext) => EncodedFeatures | Promise<EncodedFeatures>;

/** A reason, or false, leaves the row out. True or undefined keeps it. */
export type Verdict = string | boolean | undefined;
export type Validate = (row: EncoderRow, context: EncoderContext) => Verdict | Promise<Verdict>;

export interface EncoderModule {
  encode: Encode;
  validate?: Validate;
}
