/** A record as plain data, for people and for JSON. */
import { isUtf8 } from "node:buffer";
import { hasCode, InputError } from "../errors/index.js";
import { compareText, formatBytes } from "../text/index.js";
import { decodeSequenceExample, type Feature, type SequenceExample } from "./decode-example.js";
import { MAX_PRINTED_BYTES } from "./limits.js";

/** `size` is of the whole value, of which this may be only the start. */
export type BytesPreview = { size: number } & ({ text: string } | { base64: string });

export interface FeaturePreview {
  type: "bytes" | "float" | "int64" | "none";
  count: number;
  /** A number that JSON cannot hold is given as text. */
  values: Array<number | string | BytesPreview>;
}

export interface RecordPreview {
  kind: "Example" | "SequenceExample" | "other";
  size: number;
  /** A SequenceExample's context is here too. */
  features?: Record<string, FeaturePreview>;
  featureLists?: Record<string, { count: number; steps: FeaturePreview[] }>;
  bytes?: BytesPreview;
}

const BRIEF = { values: 8, steps: 3, text: 60, binary: 12 };
const WHOLE = { values: Infinity, steps: Infinity, text: Infinity, binary: Infinity };
type Lengths = typeof BRIEF;

function previewBytes(bytes: Buffer, most: Lengths): BytesPreview {
  const size = bytes.length;
  const text = isUtf8(bytes) ? bytes.toString("utf8", 0, Math.min(size, MAX_PRINTED_BYTES)) : undefined;
  if (text === undefined || /[^\P{Cc}\t\r\n]/u.test(text))
    return { size, base64: bytes.subarray(0, most.binary).toString("base64") };
  return { size, text: text.length > most.text ? text.slice(0, most.text).replace(/\p{Cs}$/u, "") : text };
}

/** With the fewest digits that give the same float32. */
function previewFloat(value: number): number | string {
  if (!Number.isFinite(value)) return String(value);
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return Number(value.toPrecision(digits));
}

function previewFeature({ bytes, float, int64, omitted = 0 }: Feature, most: Lengths): FeaturePreview {
  const of = <T>(
    type: FeaturePreview["type"],
    all: T[],
    show: (one: T) => number | string | BytesPreview,
  ): FeaturePreview => ({
    type,
    count: all.length + omitted,
    values: all.map(show),
  });
  if (bytes) return of("bytes", bytes, (one) => previewBytes(one, most));
  if (float) return of("float", float, previewFloat);
  return of(int64 ? "int64" : "none", int64 ?? [], (one) =>
    Number.isSafeInteger(Number(one)) ? Number(one) : String(one),
  );
}

function mapByName<T, R>(map: Record<string, T>, change: (value: T) => R): Record<string, R> {
  const entries = Object.entries(map).sort(([a], [b]) => compareText(a, b));
  return Object.fromEntries(entries.map(([name, value]) => [name, change(value)]));
}

function tryDecoding(record: Buffer, most: Lengths): SequenceExample {
  try {
    return decodeSequenceExample(record, most.values);
  } catch (error) {
    if (!hasCode(error, "malformed-record")) throw error;
    return { context: {}, featureLists: {} };
  }
}

export function previewRecord(record: Buffer, full = false): RecordPreview {
  const most = full ? WHOLE : BRIEF;
  const size = record.length;
  if (full && size > MAX_PRINTED_BYTES) {
    const problem = `A record of ${formatBytes(size)} is too large to print whole`;
    throw new InputError("record-too-large", `${problem}, and the limit is ${MAX_PRINTED_BYTES / 2 ** 20} MiB`, {
      fix: "Leave out --full.",
    });
  }
  const { context, featureLists: lists } = tryDecoding(record, most);
  const features = mapByName(context, (feature) => previewFeature(feature, most));
  if (Object.keys(lists).length > 0) {
    const featureLists = mapByName(lists, (steps) => ({
      count: steps.length,
      steps: steps.slice(0, most.steps).map((step) => previewFeature(step, most)),
    }));
    return { kind: "SequenceExample", size, features, featureLists };
  }
  // Much that is no Example parses as one with no features.
  return Object.keys(features).length > 0
    ? { kind: "Example", size, features }
    : { kind: "other", size, bytes: previewBytes(record, most) };
}
