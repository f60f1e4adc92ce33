/**
 * To the checker an alias of `number` is `number`, and its name is lost. So before a file is checked, each alias with
 * one of our names gets a mark, which then survives imports, further aliases and generics.
 */
import type { SourceFile, Type, TypeChecker } from "typescript";
import type { Compiler } from "./compiler.js";

export type Mark = "integer" | "input" | "output";

const MARKS = new Map<string, Mark>([
  ["Integer", "integer"],
  ["Int", "integer"],
  ["integer", "integer"],
  ["int", "integer"],
  ["InputFile", "input"],
  ["InputPath", "input"],
  ["OutputFile", "output"],
  ["OutputPath", "output"],
]);

/** What `trainyard` exports, for the checker. The same names are global, so they work without an import too. */
export const OUR_TYPES = [...MARKS].map(([name, mark]) =>
  mark === "integer" ? `type ${name} = number;` : `type ${name}<Kind = "Artifact"> = string;`,
);

/** The file's text with its marks, on the same lines. */
export function marked(ts: Compiler, file: SourceFile): string {
  let { text } = file;
  for (const alias of file.statements.filter(ts.isTypeAliasDeclaration).reverse()) {
    const mark = MARKS.get(alias.name.text);
    if (!mark) continue;
    const kind = alias.typeParameters?.[0]?.name.text ?? '"Artifact"';
    const { pos, end } = alias.type;
    const members = mark === "integer" ? "__integer?: 1" : `__${mark}?: ${kind}`;
    const base = mark === "integer" ? "number" : "string";
    // An alias of that name may also be something else altogether, such as an object.
    if (!new RegExp(`^\\s*${base}\\b(?!\\s*[[|])`).test(text.slice(pos, end))) continue;
    text = `${text.slice(0, end)} & { ${members} }${text.slice(end)}`;
  }
  return text;
}

export function markOf(checker: TypeChecker, type: Type): { mark: Mark; artifact: string } | undefined {
  if (!type.isIntersection()) return undefined;
  for (const mark of new Set(MARKS.values())) {
    const property = type.getProperties().find(({ name }) => name === `__${mark}`);
    const kind = property && checker.getNonNullableType(checker.getTypeOfSymbol(property));
    if (kind) return { mark, artifact: kind.isStringLiteral() ? kind.value : checker.typeToString(kind) };
  }
  return undefined;
}
