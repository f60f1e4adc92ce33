import type { Node, Type } from "typescript";
import { kebabCase } from "../names.js";
import { baseOf } from "../runtime/shapes.js";
import type { Port, Shape } from "../runtime/signature.js";
import type { Exported } from "./exported.js";
import { type Located, vague } from "./parameters.js";
import { type Reading, tidy } from "./reading.js";
import { alternatives, ShapeReader } from "./shapes.js";

export interface Results {
  result?: Located<Port>;
  parts: Array<Located<Port>>;
}

export function readResults(reading: Reading, { call, node: declaration }: Exported): Results {
  const { ts, checker } = reading;
  const node = call.declaration?.type ?? declaration;
  const type = checker.getAwaitedType(call.getReturnType()) ?? call.getReturnType();
  const nothing = ts.TypeFlags.Void | ts.TypeFlags.Undefined | ts.TypeFlags.Never;
  if (alternatives(type).every(({ flags }) => flags & nothing)) return { parts: [] };

  const returns = call.getJsDocTags().find(({ name }) => name === "returns" || name === "return");
  const description = tidy(ts.displayPartsToString(returns?.text));
  const result = (shape: Shape): Located<Port> => ({
    port: { name: "output", flag: "--output-path", description, shape },
    node,
  });
  if (!hasNamedProperties(reading, type))
    return { result: result(shapeOf(reading, node, type, "the result")), parts: [] };

  new ShapeReader(reading, node, true).mustBePlain(type, "the result");
  const loose = type.getProperties().find((one) => mayBeAbsent(reading, checker.getTypeOfSymbol(one)));
  if (loose) {
    const reason = `as ${loose.name} may be absent, and Kubeflow needs a value for every output`;
    reading.warnings.push(`The result is one JSON object and not several outputs, ${reason}.`);
    return { result: result(shapeOf(reading, node, type, "the result")), parts: [] };
  }
  const parts = type.getProperties().map((symbol): Located<Port> => {
    const { name } = symbol;
    const at = symbol.valueDeclaration ?? node;
    const shape = shapeOf(reading, at, checker.getTypeOfSymbol(symbol), `the result ${name}`);
    const flag = `--output-${kebabCase(name)}-path`;
    return { port: { name, flag, description: reading.aboutProperty(symbol), shape }, node: at };
  });
  return { result: result({ kind: "object", fields: [], rest: { kind: "json" } }), parts };
}

function hasNamedProperties({ ts, checker }: Reading, type: Type): boolean {
  const isObject = (type.isIntersection() ? type.types : [type]).every(({ flags }) => flags & ts.TypeFlags.Object);
  return isObject && checker.getIndexInfosOfType(type).length === 0 && type.getProperties().length > 0;
}

function mayBeAbsent({ ts }: Reading, type: Type): boolean {
  return alternatives(type).some(({ flags }) => flags & (ts.TypeFlags.Null | ts.TypeFlags.VoidLike));
}

function shapeOf(reading: Reading, node: Node, type: Type, name: string): Shape {
  const text = (): string => reading.checker.typeToString(type);
  if (mayBeAbsent(reading, type)) {
    const fix = "Kubeflow needs a value for every output. Throw, or return one that stands for nothing.";
    throw reading.refuse(node, `The type of ${name}, ${text()}, allows there to be none`, fix);
  }
  const shape = new ShapeReader(reading, node, true).read(alternatives(type), name);
  if (baseOf(shape)) return shape;
  throw reading.refuse(node, vague(name, text()), 'Give the function a return type, as in ": Promise<number>".');
}
