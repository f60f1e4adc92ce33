import type { Shape } from "./signature.js";

/** What a shape allows, to follow "must be". */
export function describe(shape: Shape): string {
  switch (shape.kind) {
    case "string":
      return "text";
    case "number":
      return "a number";
    case "integer":
    case "bigint":
      return "a whole number";
    case "boolean":
      return "true or false";
    case "json":
      return "JSON";
    case "choice":
      return `${shape.values.length > 1 ? "one of " : ""}${shape.values.map(show).join(", ")}`;
    case "list":
      return "a JSON list";
    case "tuple":
      return `a JSON list of ${shape.items.length}`;
    case "object":
      return "a JSON object";
    case "union":
      return [...new Set(shape.options.map(describe))].join(" or ");
  }
}

export function show(value: unknown): string {
  const text = typeof value === "string" || typeof value === "object" ? asJson(value) : String(value);
  return text.length > 80 ? `${text.slice(0, 77)}...` : text;
}

function asJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return "an object";
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * The first way in which a value, called `at`, does not fit. In an argument a key that the type lacks is most likely a
 * slip, and so `exact` refuses it. A result may have more keys than its type, as TypeScript allows.
 */
export function misfit(value: unknown, shape: Shape, at: string, exact: boolean): string | undefined {
  if (shape.kind === "union") {
    const problems = shape.options.map((option) => misfit(value, option, at, exact));
    if (problems.includes(undefined)) return undefined;
    const near = problems.filter((_problem, index) => isOfKind(value, shape.options[index] ?? shape));
    if (near.length > 0) return near.join(", or else ");
  }
  if (shape.kind === "integer" && Number.isInteger(value) && !Number.isSafeInteger(value))
    return `${at} is beyond ${Number.MAX_SAFE_INTEGER}, and would lose digits unless it were a bigint`;
  if (!isOfKind(value, shape)) return `${at} must be ${describe(shape)}, not ${show(value)}`;

  if (shape.kind === "object" && isObject(value)) return objectMisfit(value, shape, at, exact);
  if ((shape.kind !== "list" && shape.kind !== "tuple") || !Array.isArray(value)) return undefined;
  for (const [index, item] of value.entries()) {
    const itemShape = shape.kind === "list" ? shape.item : shape.items[index];
    const problem = itemShape && misfit(item, itemShape, `${at}[${index}]`, exact);
    if (problem) return problem;
  }
  return undefined;
}

function isOfKind(value: unknown, shape: Shape): boolean {
  switch (shape.kind) {
    case "string":
    case "boolean":
    case "bigint":
      return typeof value === shape.kind;
    case "number":
      return Number.isFinite(value);
    case "integer":
      return Number.isSafeInteger(value);
    case "json":
      return true;
    case "choice":
      return shape.values.some((allowed) => allowed === value);
    case "list":
      return Array.isArray(value);
    case "tuple":
      return Array.isArray(value) && value.length === shape.items.length;
    case "object":
      return isObject(value);
    case "union":
      return false;
  }
}

function objectMisfit(
  value: Record<string, unknown>,
  { fields, rest }: Extract<Shape, { kind: "object" }>,
  at: string,
  exact: boolean,
): string | undefined {
  for (const [key, inner] of Object.entries(value)) {
    const shape = fields.find(({ name }) => name === key)?.shape ?? rest;
    if (!shape && exact) return `${at} has no key ${show(key)}, only ${fields.map(({ name }) => name).join(", ")}`;
    const problem = shape && misfit(inner, shape, `${at}.${key}`, exact);
    if (problem) return problem;
  }
  const absent = fields.find(({ name, optional }) => !optional && !Object.hasOwn(value, name));
  return absent && `${at}.${absent.name} is missing`;
}

/** The one kind of value that a parameter or a result holds, or undefined if its text could mean several. */
export function baseOf(shape: Shape): "string" | "number" | "integer" | "boolean" | "list" | "object" | undefined {
  if (shape.kind === "json") return undefined;
  if (shape.kind === "bigint") return "integer";
  if (shape.kind === "tuple") return "list";
  if (shape.kind !== "choice" && shape.kind !== "union") return shape.kind;
  const bases = new Set(shape.kind === "union" ? shape.options.map(baseOf) : shape.values.map(baseOfLiteral));
  if (bases.has("number")) bases.delete("integer");
  return bases.size === 1 ? [...bases][0] : undefined;
}

function baseOfLiteral(value: unknown): ReturnType<typeof baseOf> {
  if (typeof value === "number") return Number.isInteger(value) ? "integer" : "number";
  if (typeof value === "string") return "string";
  return typeof value === "boolean" ? "boolean" : undefined;
}
