/** The feature spec is taken from the records themselves, so it cannot disagree with them. */

import { z } from "zod";
import { InputError } from "../../../shared/errors/index.js";
import { quote } from "../../../shared/tables/index.js";
import { compareText, formatNumber } from "../../../shared/text/index.js";
import type { FeatureInput } from "../../../shared/tfrecord/index.js";
import type { Encoder, FeatureValue } from "../encoders/encoder.js";
import { MAX_FEATURES } from "../limits.js";

const dtype = z.enum(["string", "float32", "int64"]);

/** What some records hold under one name. `id` is the first of them. */
export const featureUse = z.object({
  name: z.string(),
  dtype,
  records: z.int(),
  shortest: z.int(),
  longest: z.int(),
  id: z.string(),
});
export type FeatureUse = z.infer<typeof featureUse>;

/** A `fixed` feature parses as FixedLenFeature(shape, dtype), and a `variable` one as VarLenFeature(dtype). */
export const featureSpec = z.object({
  dtype,
  kind: z.enum(["fixed", "variable"]),
  shape: z.array(z.int()).optional(),
  description: z.string().optional(),
  decode: z.string().optional(),
});
export type FeatureSpec = z.infer<typeof featureSpec>;

export function typedFeature(value: FeatureValue): { input: FeatureInput; dtype: FeatureUse["dtype"]; length: number } {
  if (value instanceof Float32Array) return { input: { float: value }, dtype: "float32", length: value.length };
  if (value instanceof BigInt64Array) return { input: { int64: value }, dtype: "int64", length: value.length };
  const bytes = typeof value === "string" || value instanceof Uint8Array ? [value] : value;
  return { input: { bytes }, dtype: "string", length: bytes.length };
}

export class FeatureUses {
  private readonly byName = new Map<string, FeatureUse>();

  add(use: FeatureUse): void {
    const known = this.byName.get(use.name);
    if (!known) {
      if (this.byName.set(use.name, { ...use }).size <= MAX_FEATURES) return;
      throw new InputError("bad-encoder", `The records have over ${formatNumber(MAX_FEATURES)} different features`, {
        fix: "Give every row the same feature names.",
      });
    }
    if (known.dtype !== use.dtype) {
      const types = `${known.dtype} in the row ${quote(known.id)}, and ${use.dtype} in the row ${quote(use.id)}`;
      throw new InputError("bad-encoder", `The feature ${quote(use.name)} is ${types}`, {
        fix: "Return the same type for every row, since no feature spec could parse both.",
      });
    }
    known.records += use.records;
    known.shortest = Math.min(known.shortest, use.shortest);
    known.longest = Math.max(known.longest, use.longest);
  }

  all(): FeatureUse[] {
    return [...this.byName.values()].sort((a, b) => compareText(a.name, b.name));
  }

  spec(total: number, notes: Encoder["features"] = {}): Record<string, FeatureSpec> {
    const specOf = ({ name, dtype, records, shortest, longest }: FeatureUse): FeatureSpec => {
      const note = Object.hasOwn(notes, name) ? notes[name] : undefined;
      if (records < total || shortest < longest || longest === 0) return { dtype, kind: "variable", ...note };
      return { dtype, kind: "fixed", shape: longest === 1 ? [] : [longest], ...note };
    };
    return Object.fromEntries(this.all().map((use) => [use.name, specOf(use)]));
  }
}
