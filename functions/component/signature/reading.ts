import type { Node, Program, SourceFile, Symbol as TsSymbol, TypeChecker } from "typescript";
import { InputError } from "../../../shared/errors/index.js";
import type { Source } from "../source/open.js";
import type { Compiler } from "./compiler.js";

/** One look at a source through the compiler. */
export class Reading {
  readonly checker: TypeChecker;
  readonly warnings: string[] = [];

  constructor(
    readonly ts: Compiler,
    readonly program: Program,
    readonly source: Source,
  ) {
    this.checker = program.getTypeChecker();
  }

  /** As in "src/count.ts:12". */
  place(file: SourceFile, position: number): string {
    const name = this.source.bounds.nameOf(file.fileName) ?? file.fileName;
    return `${name}:${file.getLineAndCharacterOfPosition(position).line + 1}`;
  }

  refuse(node: Node, problem: string, fix: string): InputError {
    const place = this.place(node.getSourceFile(), node.getStart());
    return new InputError("unsupported-signature", `${place}: ${problem}`, { fix });
  }

  /** The text of a doc comment. */
  about(documented: Pick<TsSymbol, "getDocumentationComment"> | undefined): string {
    return tidy(this.ts.displayPartsToString(documented?.getDocumentationComment(this.checker)));
  }

  /** The compiler overlooks a comment on the line of the opening brace, where a short type has it. */
  aboutProperty(property: TsSymbol): string {
    const node = property.valueDeclaration;
    const before = node?.getFullText().slice(0, node.getLeadingTriviaWidth()) ?? "";
    return this.about(property) || tidy(/\/\*\*([^@]*?)\*\//.exec(before)?.[1] ?? "");
  }
}

export function tidy(comment: string): string {
  return comment
    .replace(/\r\n?/g, "\n")
    .replace(/\{@link(?:code|plain)?\s+([^}]*?)\s*\}/g, "$1")
    .replace(/^\s*-\s+/, "")
    .trim();
}
