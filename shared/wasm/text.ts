/**
 * Shorthands for WebAssembly text. An operand is a number, a `$local`, or a folded expression, and is an i32 unless
 * the function says otherwise.
 */
export type Operand = number | string;

export function get(operand: Operand): string {
  if (typeof operand === "number") return `(i32.const ${operand})`;
  return operand.startsWith("$") ? `(local.get ${operand})` : operand;
}

export function set(local: string, value: Operand): string {
  return `(local.set ${local} ${get(value)})`;
}

/** Any instruction on 32-bit integers. */
export function i32(name: string, ...operands: Operand[]): string {
  return `(i32.${name} ${operands.map(get).join(" ")})`;
}

export function add(a: Operand, b: Operand): string {
  return `(i32.add ${get(a)} ${get(b)})`;
}

export function mul(a: Operand, b: Operand): string {
  return `(i32.mul ${get(a)} ${get(b)})`;
}

/** The address of an array's element. */
export function at(base: Operand, index: Operand, bytes: Operand = 4): string {
  return add(base, mul(index, bytes));
}

/** An element of an array of 32-bit integers. */
export function int(base: Operand, index: Operand): string {
  return `(i32.load ${at(base, index)})`;
}

/** `for (counter = from; counter < to; counter += step) body`, unsigned. `to` is worked out on every turn. */
export function each(counter: string, from: Operand, to: Operand, step: Operand, body: string): string {
  const more = `(i32.lt_u ${get(counter)} ${get(to)})`;
  return `${set(counter, from)}
    (if ${more} (then (loop ${body} ${set(counter, add(counter, step))} (br_if 0 ${more}))))`;
}

/** The text for 0, 1, ... in a row: an unrolled loop, or a run of numbered locals. */
export function times(count: number, text: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => text(index)).join("\n");
}

/** The sum of a v128 local's four floats, as an f32. */
export function total(local: string): string {
  const lane = (index: number): string => `(f32x4.extract_lane ${index} ${get(local)})`;
  return `(f32.add (f32.add ${lane(0)} ${lane(1)}) (f32.add ${lane(2)} ${lane(3)}))`;
}

/** Names apart by spaces, for each WebAssembly type. */
type Names = Partial<Record<"i32" | "i64" | "f64" | "v128", string>>;

/** The text of an exported function. It returns an i32 if `result` is given. */
export function exported(name: string, parameters: Names, locals: Names, body: string, result = ""): string {
  const declare = (kind: string, names: Names): string =>
    Object.entries(names)
      .flatMap(([type, list]) => list.split(" ").map((one) => `(${kind} ${one} ${type})`))
      .join(" ");
  return `(func $${name} (export "${name}") ${declare("param", parameters)} ${result && "(result i32)"}
    ${declare("local", locals)} ${body} ${result})`;
}
