import type { Text } from "../text/index.js";
import { isRecord, parseJson } from "./parse.js";

/** Blank lines, comment lines and a code fence, which may stand above the JSON itself. */
export const PREAMBLE = /^(?:\s+|(?:\/\/|#|```)[^\r\n]*[\r\n])*/;

export const NOT_A_RECORD = /^\s*(#|\/\/|```|$)/;

/** Undefined when the text is not JSON. A title such as "[Draft] labels" is not. */
export function jsonKind({ start }: Text): "json-lines" | "json-array" | "json-document" | undefined {
  const body = start.replace(PREAMBLE, "");
  if (/^\[\s*([{["\]]|-?\d+\s*,)/.test(body)) return "json-array";
  if (!/^\{\s*["'}]/.test(body)) return undefined;
  const [first = "", second] = body.split("\n").filter((line) => !NOT_A_RECORD.test(line));
  if (!first.trimEnd().endsWith("}")) return "json-document";
  return second?.trimStart().startsWith("{") || isFlatRecord(first) ? "json-lines" : "json-document";
}

/** A lone line is a table of one row, unless it has lists or objects inside, as a minified document does. */
function isFlatRecord(line: string): boolean {
  try {
    const value = parseJson(line);
    const values = isRecord(value) ? Object.values(value) : [];
    return values.length > 0 && values.every((each) => each === null || typeof each !== "object");
  } catch {
    return false;
  }
}
