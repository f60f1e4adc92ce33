import type { Expression, ObjectLiteralExpression } from "typescript";
import { MAX_DEFAULT_PARTS } from "../limits.js";
import type { Value } from "../runtime/signature.js";
import type { Reading } from "./reading.js";

const DEEPEST = 50;

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "**": (a, b) => a ** b,
};

/** An expression's value, where it can be known without running anything. A bigint's is its digits. */
export function constantOf(reading: Reading, whole: Expression): Value | undefined {
  let parts = 0;
  const at =
    (depth: number): Evaluate =>
    (node) =>
      depth > DEEPEST || ++parts > MAX_DEFAULT_PARTS ? undefined : evaluate(reading, node, at(depth + 1));
  return at(0)(whole);
}

function evaluate(reading: Reading, node: Expression, inner: Evaluate): Value | undefined {
  const { ts } = reading;
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return finite(Number(node.text));
  if (ts.isBigIntLiteral(node)) return String(BigInt(node.text.slice(0, -1)));
  if (node.kind === ts.SyntaxKind.NullKeyword) return null;
  if (node.kind === ts.SyntaxKind.TrueKeyword) return true;
  if (node.kind === ts.SyntaxKind.FalseKeyword) return false;
  if (ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node))
    return inner(node.expression);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken) {
    const value = inner(node.operand);
    if (ts.isBigIntLiteral(node.operand)) return value && `-${value}`;
    return typeof value === "number" ? 0 - value : undefined;
  }
  if (ts.isBinaryExpression(node)) {
    const operate = ARITHMETIC[node.operatorToken.getText()];
    const [a, b] = [inner(node.left), inner(node.right)];
    return operate && typeof a === "number" && typeof b === "number" ? finite(operate(a, b)) : undefined;
  }
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.map(inner);
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (ts.isObjectLiteralExpression(node)) return objectOf(reading, node, inner);
  return ts.isIdentifier(node) || ts.isPropertyAccessExpression(node) ? named(reading, node, inner) : undefined;
}

type Evaluate = (expression: Expression) => Value | undefined;

function finite(value: number): number | undefined {
  return Number.isFinite(value) ? value : undefined;
}

function objectOf({ ts }: Reading, { properties }: ObjectLiteralExpression, inner: Evaluate): Value | undefined {
  const entries: Array<[string, Value]> = [];
  for (const property of properties) {
    if (!ts.isPropertyAssignment(property) || ts.isComputedPropertyName(property.name)) return undefined;
    const value = inner(property.initializer);
    if (value === undefined) return undefined;
    entries.push([property.name.text, value]);
  }
  return Object.fromEntries(entries);
}

/** Other code may change what a constant list or object holds, unless it is `as const`. */
function named({ ts, checker }: Reading, node: Expression, inner: Evaluate): Value | undefined {
  const found = checker.getSymbolAtLocation(node);
  const declaration = (found && found.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(found) : found)
    ?.valueDeclaration;
  if (declaration && ts.isEnumMember(declaration)) return checker.getConstantValue(declaration);
  if (!declaration || !ts.isVariableDeclaration(declaration)) {
    if (!ts.isPropertyAccessExpression(node)) return undefined;
    const holder = inner(node.expression);
    const isHeld = typeof holder === "object" && holder !== null && Object.hasOwn(holder, node.name.text);
    return isHeld ? Reflect.get(holder, node.name.text) : undefined;
  }
  const { initializer } = declaration;
  if (!initializer || !(ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const)) return undefined;
  const value = inner(initializer);
  const asserted = ts.isSatisfiesExpression(initializer) ? initializer.expression : initializer;
  const isFrozen = ts.isAsExpression(asserted) && ts.isConstTypeReference(asserted.type);
  return typeof value !== "object" || isFrozen ? value : undefined;
}
