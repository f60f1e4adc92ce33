/** No fault reaches inside pure work, so all the worlds of a test file can share one result for each input. */
import { createHash } from "node:crypto";

export function keyOf(...values: unknown[]): string {
  const hash = createHash("sha256");
  const feed = (value: unknown): void => {
    if (ArrayBuffer.isView(value)) {
      hash.update(`${value.byteLength}:`).update(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    } else if (typeof value === "object" && value !== null) {
      hash.update("{");
      for (const entry of Object.entries(value)) entry.forEach(feed);
      hash.update("}");
    } else hash.update(`${JSON.stringify(value)},`);
  };
  feed(values);
  return hash.digest("hex");
}

/** Callers share the result, and must not change it. Arguments that are functions count for nothing. */
export function remembered<A extends unknown[], R>(work: (...args: A) => R): (...args: A) => R {
  const results = new Map<string, R>();
  return (...args) => {
    const key = keyOf(...args);
    if (!results.has(key)) results.set(key, work(...args));
    return results.get(key) as R;
  };
}
