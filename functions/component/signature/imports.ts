/** Which of a file's imports a signature could depend on. The compiler is spared the rest, which is most of a source. */
import type { Node, SourceFile } from "typescript";
import type { Compiler } from "./compiler.js";

/** The modules whose names are used only inside functions that state their return types, where no type can come from. */
export function needlessImports(ts: Compiler, file: SourceFile): Set<string> {
  const imports = file.statements.filter(ts.isImportDeclaration);
  // In JavaScript, types are in comments.
  if (imports.length === 0 || !/\.[cm]?tsx?$/.test(file.fileName)) return new Set();

  const [outside, inside] = [new Set<string>(), new Set<string>()];
  const waiting: Array<[Node, Set<string>]> = file.statements
    .filter((statement) => !ts.isImportDeclaration(statement))
    .map((statement) => [statement, outside]);
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [node, words] = next;
    // A module may be named again by its path, as in `export * from` and `import("...")`.
    if (ts.isIdentifier(node) || ts.isStringLiteralLike(node)) words.add(node.text);
    const body = ts.isFunctionLike(node) && node.type && "body" in node ? node.body : undefined;
    ts.forEachChild(node, (child) => void waiting.push([child, child === body ? inside : words]));
  }

  const [needless, needed] = [new Set<string>(), new Set<string>()];
  for (const { importClause, moduleSpecifier } of imports) {
    if (!ts.isStringLiteral(moduleSpecifier)) continue;
    const { name, namedBindings: bound } = importClause ?? {};
    const others = !bound ? [] : ts.isNamespaceImport(bound) ? [bound] : bound.elements;
    const names = [...(name ? [name.text] : []), ...others.map((one) => one.name.text)];
    // An import that binds nothing, or that nothing uses, may be there for its global types.
    const isNeedless =
      names.some((one) => inside.has(one)) && ![...names, moduleSpecifier.text].some((one) => outside.has(one));
    (isNeedless ? needless : needed).add(moduleSpecifier.text);
  }
  return new Set([...needless].filter((module) => !needed.has(module)));
}
