/** What is known of a function. The compiler's reading of it goes into main.mjs, and into the component's files. */

export type Literal = string | number | boolean | null;
export type Value = Literal | Value[] | { [key: string]: Value };

export interface Field {
  name: string;
  shape: Shape;
  optional: boolean;
}

/** The values that a type allows. */
export type Shape =
  | { kind: "string" | "number" | "integer" | "bigint" | "boolean" | "json" }
  | { kind: "choice"; values: Literal[] }
  | { kind: "list"; item: Shape }
  | { kind: "tuple"; items: Shape[] }
  /** `rest` is the shape of every other key's value. Without it there may be no other key. */
  | { kind: "object"; fields: Field[]; rest?: Shape }
  | { kind: "union"; options: Shape[] };

export interface Port {
  /** As the source spells it. */
  name: string;
  flag: string;
  description: string;
  shape: Shape;
}

export interface Parameter extends Port {
  /** Which of the function's arguments it is, or is a property of. */
  position: number;
  property: boolean;
  file?: { role: "input" | "output"; artifact: string };
  optional: boolean;
  /** Whether the function takes null, and not undefined, when it is left out. */
  nullable: boolean;
  /** Where the source states it as a constant. A bigint's is its digits. */
  default?: Value;
}

export interface Signature {
  name: string;
  description: string;
  parameters: Parameter[];
  /** What the function returns, if anything. */
  result?: Port;
  /** The properties of the result, where each is an output of its own. */
  parts: Port[];
}

/** Names that differ only in case, dashes and underscores are one name. */
export function keyOf(name: string): string {
  return name.replace(/[-_]/g, "").toLowerCase();
}
