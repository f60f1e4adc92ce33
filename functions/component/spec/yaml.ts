/**
 * Writes YAML that versions 1.1 and 1.2 read alike. The `yaml` package leaves bare some characters that PyYAML takes
 * for line ends or refuses, and writes 1e-7, which PyYAML takes for text.
 */
import type { Value } from "../runtime/signature.js";

export type Document = Value | Document[] | { [key: string]: Document | undefined };

const PLAIN = /^[A-Za-z]([\w .,/-]*[\w.])?$/;
const WORDS = /^(y|n|yes|no|on|off|true|false|null|nan|inf|infinity|e[+-]?\d+)$/i;

export function toYaml(document: Document): string {
  return `${linesOf(document).join("\n")}\n`;
}

function linesOf(value: Document): string[] {
  if (typeof value !== "object" || value === null) return [scalar(value)];
  if (Array.isArray(value)) {
    const lines = value.flatMap((item) => linesOf(item).map((line, at) => (at === 0 ? "- " : "  ") + line));
    return lines.length > 0 ? lines : ["[]"];
  }
  const lines = Object.entries(value).flatMap(([key, inner]) => {
    if (inner === undefined) return [];
    const below = linesOf(inner);
    const isBlock = typeof inner === "object" && inner !== null && !["[]", "{}"].includes(below[0] ?? "");
    return isBlock ? [`${scalar(key)}:`, ...below.map((line) => `  ${line}`)] : `${scalar(key)}: ${below[0]}`;
  });
  return lines.length > 0 ? lines : ["{}"];
}

function scalar(value: string | number | boolean | null): string {
  if (typeof value === "number") return String(value).replace(/^(-?\d+)e/, "$1.0e");
  if (typeof value !== "string") return String(value);
  if (PLAIN.test(value) && !WORDS.test(value)) return value;
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
}
