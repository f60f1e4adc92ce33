import * as yaml from "yaml";
import { Refusal } from "../errors.js";
import { LIMITS } from "../limits.js";
import type { Named } from "../syntax.js";

/** YAML with a line on every node. A map's value carries the line of its key, unless it is a scalar. */
export type Node =
  Scalar | { kind: "list"; line: number; items: Node[] } | { kind: "map"; line: number; fields: Fields };
export type Fields = ReadonlyMap<string, Node>;

export interface Scalar {
  kind: "scalar";
  line: number;
  value: unknown;
  /** The text as written, when it has no quotes. */
  plain: string | undefined;
}

export const QUOTE_IT = "Put the whole expression in single quotes";

export function readYaml(source: string): Node {
  refuseDeepNesting(source);
  const lines = new yaml.LineCounter();
  const document = yaml.parseDocument(source, { lineCounter: lines, prettyErrors: false });
  const problem = document.errors[0] ?? document.warnings[0];
  if (problem) {
    const { line } = lines.linePos(problem.pos[0]);
    const fix = source.split("\n")[line - 1]?.includes("${")
      ? `${QUOTE_IT} if it holds a colon, or stands inside [] or {}.`
      : "Check the indentation and the quotes.";
    throw new Refusal(line, `this is not valid YAML (${problem.message}). ${fix}`);
  }
  return convert(document.contents, 1, lines);
}

/** Parsing is iterative and all that follows it is recursive, so nesting is stopped first. */
function refuseDeepNesting(source: string): void {
  const parser = new yaml.Parser();
  for (const lexeme of new yaml.Lexer().lex(source)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length <= LIMITS.nesting || parser.stack.filter(yaml.CST.isCollection).length <= LIMITS.nesting)
      continue;
    const line = source.slice(0, parser.offset).split("\n").length;
    throw new Refusal(line, `this is nested more than ${LIMITS.nesting} deep. Move some of it to a subworkflow.`);
  }
}

function convert(node: unknown, outerLine: number, lines: yaml.LineCounter): Node {
  if (!yaml.isNode(node)) return { kind: "scalar", line: outerLine, value: null, plain: "" };
  const line = lineOf(node, lines) ?? outerLine;
  if (yaml.isAlias(node) || node.anchor || node.tag) {
    throw new Refusal(line, "YAML anchors, aliases and tags are not supported. Write the value out.");
  }
  if (yaml.isScalar(node)) {
    return { kind: "scalar", line, value: node.value, plain: node.type === "PLAIN" ? node.source : undefined };
  }
  if (yaml.isSeq(node)) {
    const items = node.items.map((item) => convert(item, lineOf(item, lines) ?? line, lines));
    return { kind: "list", line: outerLine, items };
  }
  const fields = node.items.map(({ key, value }): [string, Node] => {
    const { name, line: keyLine } = asName(convert(key, line, lines), "a key");
    if (name.includes("${")) {
      throw new Refusal(keyLine, `a key cannot hold an expression. ${QUOTE_IT} if it is a value with a colon.`);
    }
    return [name, convert(value, keyLine, lines)];
  });
  return { kind: "map", line: outerLine, fields: new Map(fields) };
}

function lineOf(node: unknown, lines: yaml.LineCounter): number | undefined {
  return yaml.isNode(node) && node.range ? lines.linePos(node.range[0]).line : undefined;
}

export function asName(node: Node, what: string): Named {
  if (node.kind === "scalar" && typeof node.value === "string") return { name: node.value, line: node.line };
  throw new Refusal(node.line, `${what} must be a string.`);
}

export function asList(node: Node, what: string, { least = 1, most = Number.POSITIVE_INFINITY } = {}): Node[] {
  if (node.kind !== "list") throw new Refusal(node.line, `${what} must be a list. Start each entry with "- ".`);
  const count = node.items.length;
  if (count < least) throw new Refusal(node.line, `${what} is empty. Add an entry, or remove it.`);
  if (count > most) throw new Refusal(node.line, `${what} has ${count} entries, and the limit is ${most}. Use fewer.`);
  return node.items;
}

export function asFields(node: Node, what: string, allowed?: readonly string[]): Fields {
  if (node.kind !== "map") throw new Refusal(node.line, `${what} must be a map. Check the indentation.`);
  for (const [key, { line }] of node.fields) {
    if (allowed && !allowed.includes(key)) {
      throw new Refusal(line, `"${key}" is not supported in ${what}. Use only: ${allowed.join(", ")}.`);
    }
  }
  return node.fields;
}

/** The one `name: value` pair that a step, an assignment or a parameter with a default is written as. */
export function asPair(node: Node, what: string): [Named, Node] {
  const [pair, extra] = asFields(node, what);
  if (!pair || extra) throw new Refusal(node.line, `${what} must have exactly one key. Check the indentation.`);
  return [{ name: pair[0], line: node.line }, pair[1]];
}

export function required(node: Node, what: string, key: string): Node {
  const field = asFields(node, what).get(key);
  if (!field) throw new Refusal(node.line, `${what} has no "${key}". Add it.`);
  return field;
}
