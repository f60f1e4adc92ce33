import type { Node } from "typescript";
import { loadCompiler } from "../signature/compiler.js";

/**
 * A CommonJS script asks whether it is the program with `require.main === module`. In main.mjs it is not, and `module`
 * does not exist, so that word becomes `false`. The same words in a string or a comment stay.
 */
export function neverAScript(name: string, text: string): string {
  if (!text.includes("require.main")) return text;
  const ts = loadCompiler();
  const starts: number[] = [];
  const file = ts.createSourceFile(name, text, ts.ScriptTarget.ESNext);
  const visit = (node: Node): void => {
    if (ts.isBinaryExpression(node) && /^[!=]==?$/.test(node.operatorToken.getText(file))) {
      const sides = [node.left, node.right];
      const module = sides.find((side) => side.getText(file) === "module");
      if (module && sides.some((side) => side.getText(file) === "require.main")) starts.push(module.getStart(file));
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  return starts.reduceRight((rest, at) => `${rest.slice(0, at)}false${rest.slice(at + "module".length)}`, text);
}
