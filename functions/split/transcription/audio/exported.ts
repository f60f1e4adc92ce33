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
