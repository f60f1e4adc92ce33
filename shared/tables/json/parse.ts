import { MAX_JSON_DEPTH } from "../limits.js";

export const TOO_DEEP = `lists and objects are nested over ${MAX_JSON_DEPTH} deep`;

const LONG_INTEGER = /[:,[]\s*-?\d{16}/;
/** Strings are matched too, so that nothing inside one is changed. */
const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN|-?\d[\d.eE+-]{15,}|,(?=\s*[}\]])/g;

/**
 * JSON.parse, but NaN and Infinity as Python writes them are null, a comma may end a list, and an integer too long
 * for a double arrives as a string with all of its digits.
 */
export function parseJson(text: string): unknown {
  const value = parseAtAnyDepth(text);
  if (text.length > 2 * MAX_JSON_DEPTH && isDeeperThan(MAX_JSON_DEPTH, value)) throw new SyntaxError(TOO_DEEP);
  return value;
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((each) => isDeeperThan(levels - 1, each));
}

/** For a caller that has counted the brackets itself. */
export function parseAtAnyDepth(text: string): unknown {
  if (!LONG_INTEGER.test(text) && !text.includes("NaN")) {
    try {
      return JSON.parse(text);
    } catch {
      // The slower way below either mends it or fails with the same error.
    }
  }
  return JSON.parse(text.replace(TOKENS, mend));
}

function mend(token: string): string {
  if (token.startsWith('"')) return token;
  if (token === ",") return " ";
  if (token === "NaN" || token.endsWith("Infinity")) return "null";
  return /^-?\d+$/.test(token) ? `"${token}"` : token;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
