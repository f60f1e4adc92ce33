import { InputError, messageOf, TransientError } from "../../../../shared/errors/index.js";
import { quote } from "../../../../shared/tables/index.js";
import { counted, someOf } from "../../../../shared/text/index.js";
import { Dropped, type Encoder, type Features, type FeatureValue, type FileColumn } from "../encoder.js";
import type { EncoderContext, EncoderModule } from "./api.js";

/** `load` is called only when there is a row to encode, so that no other function runs the user's code. */
export function moduleEncoder(load: () => Promise<EncoderModule>): Encoder {
  let loading: Promise<EncoderModule> | undefined;
  return {
    // A column called "notes" may as well hold prose.
    files: { path: "optional", notes: "if-read", contours: "if-read" },
    task: { rows: 200, bytes: 50e6 },

    async encode(row, { read, count }) {
      loading ??= load();
      const module = await loading;
      const files: Partial<Record<FileColumn, Promise<Buffer>>> = {};
      const context: EncoderContext = {
        read(column = "path") {
          files[column] ??= read(column);
          return files[column];
        },
        warn: (text) => count(String(text).slice(0, 200)),
      };
      const given = Object.freeze({ ...row, columns: { ...row.columns } });
      let features: unknown;
      try {
        const verdict = await module.validate?.(given, context);
        if (verdict === false) throw new Dropped("invalid", "validate returned false");
        if (verdict && typeof verdict === "string") throw new Dropped("invalid", verdict);
        features = await module.encode(given, context);
      } catch (error) {
        if (error instanceof Dropped || error instanceof TransientError) throw error;
        throw new Dropped("encoder-error", messageOf(error));
      }
      return { id: row.id, ...checkedFeatures(features, row.id) };
    },
    warning: (text, { rows, examples }) => `${text} (${counted(rows, "row")}, such as ${someOf(examples)})`,
  };
}

/** A wrong kind of value is a mistake in the module rather than in the row, so it stops the run. */
function checkedFeatures(returned: unknown, id: string): Features {
  const refuse = (what: string): never => {
    throw new InputError("bad-encoder", `For the row ${quote(id)}, encode returned ${what}`, {
      fix: "Return an object whose values are text, bytes, numbers (floats), bigints (int64s), or lists of one of those.",
    });
  };
  if (Object.prototype.toString.call(returned) !== "[object Object]") refuse("no object of features");
  const present = Object.entries(returned ?? {}).filter(
    ([, value]) => value !== undefined && value !== null && !(Array.isArray(value) && value.length === 0),
  );
  return Object.fromEntries(
    present.map(([name, value]) => [
      name,
      featureOf(value) ?? refuse(`a value for ${quote(name)} that no feature holds`),
    ]),
  );
}

const isBytes = (item: unknown): item is string | Uint8Array => typeof item === "string" || item instanceof Uint8Array;
const WHOLE_ARRAYS = [Int8Array, Int16Array, Uint16Array, Int32Array, Uint32Array];

function featureOf(value: unknown): FeatureValue | undefined {
  if (value instanceof Float32Array || value instanceof BigInt64Array) return value;
  if (value instanceof Float64Array) return Float32Array.from(value);
  for (const kind of WHOLE_ARRAYS) if (value instanceof kind) return BigInt64Array.from(value, BigInt);
  const items: unknown[] = Array.isArray(value) ? value : [value];
  if (items.every(isBytes)) return items;
  if (items.every((item) => typeof item === "number")) return Float32Array.from(items);
  const fits = (item: unknown): item is bigint | boolean =>
    typeof item === "boolean" || (typeof item === "bigint" && BigInt.asIntN(64, item) === item);
  return items.every(fits) ? BigInt64Array.from(items, BigInt) : undefined;
}
