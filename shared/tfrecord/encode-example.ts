import { compareText } from "../text/index.js";
import { bytesOf, field, varints } from "./wire.js";

/** Text is stored as UTF-8 bytes. */
export type FeatureInput =
  | { bytes: ReadonlyArray<Uint8Array | string> }
  | { float: readonly number[] | Float32Array }
  | { int64: Iterable<number | bigint> };

function packed(values: Uint8Array): Uint8Array[] {
  return values.length > 0 ? field(1, [values]) : [];
}

function encodeFeature(feature: FeatureInput): Uint8Array[] {
  if ("int64" in feature) return field(3, packed(varints(feature.int64)));
  if ("float" in feature) {
    const { float } = feature;
    return field(2, packed(bytesOf(float instanceof Float32Array ? float : Float32Array.from(float))));
  }
  const values = feature.bytes.map((value) => (typeof value === "string" ? Buffer.from(value) : value));
  return field(
    1,
    values.flatMap((value) => field(1, [value])),
  );
}

/** A tf.train.Example. Features are written in order of name, so equal Examples have equal bytes. */
export function encodeExample(features: Readonly<Record<string, FeatureInput>>): Buffer {
  return Buffer.concat(examplePieces(features));
}

/** The same bytes in pieces, among which are the features' own arrays. */
export function examplePieces(features: Readonly<Record<string, FeatureInput>>): Uint8Array[] {
  const entries = Object.entries(features)
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([name, feature]) => field(1, [...field(1, [Buffer.from(name)]), ...field(2, encodeFeature(feature))]));
  return field(1, entries);
}
