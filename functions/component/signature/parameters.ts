import type {
  Expression,
  Node,
  ObjectBindingPattern,
  ParameterDeclaration,
  TupleTypeReference,
  Type,
} from "typescript";
import { kebabCase } from "../names.js";
import { baseOf, describe, misfit } from "../runtime/shapes.js";
import type { Parameter, Shape, Value } from "../runtime/signature.js";
import { constantOf } from "./constants.js";
import type { Exported } from "./exported.js";
import { markOf } from "./marks.js";
import { type Reading, tidy } from "./reading.js";
import { alternatives, ShapeReader, USUAL_TYPES } from "./shapes.js";

/** A parameter, or a property of one that is destructured. */
interface Slot extends Pick<Parameter, "name" | "description" | "position" | "property" | "optional"> {
  node: Node;
  type: Type;
  initializer?: Expression;
}

export interface Located<T> {
  port: T;
  node: Node;
}

const ARTIFACT_KINDS =
  /^(Artifact|Dataset|Model|Metrics|(Sliced)?ClassificationMetrics|HTML|Markdown|google\.[A-Za-z]+)$/;

export function readParameters(reading: Reading, exported: Exported): Array<Located<Parameter>> {
  const { ts, checker } = reading;
  const slots = declaredParameters(reading, exported).flatMap(([declaration, type], position): Slot | Slot[] => {
    const { name, initializer } = declaration;
    if (ts.isObjectBindingPattern(name)) return properties(reading, declaration, name, type, position);
    if (!ts.isIdentifier(name))
      throw reading.refuse(name, `${name.getText()} has no name`, "Name the list, and take it apart in the function.");
    const optional = declaration.questionToken !== undefined;
    const description = reading.about(checker.getSymbolAtLocation(name));
    return { name: name.text, description, position, property: false, optional, node: declaration, type, initializer };
  });
  return slots.map((slot) => ({ port: parameterOf(reading, slot), node: slot.node }));
}

/** A wrapper such as `retrying(work)` has one rest parameter, whose type leads back to those of `work`. */
function declaredParameters(reading: Reading, { call, node }: Exported): Array<[ParameterDeclaration, Type]> {
  const { ts, checker } = reading;
  const isPlain = (one: Node | undefined): one is ParameterDeclaration =>
    one !== undefined && ts.isParameter(one) && !one.dotDotDotToken;
  return call.parameters.flatMap((symbol): Array<[ParameterDeclaration, Type]> => {
    const type = checker.getTypeOfSymbol(symbol);
    const declaration: Node | undefined = symbol.valueDeclaration;
    if (isPlain(declaration)) return [[declaration, type]];
    const tuple = checker.isTupleType(type) ? (type as TupleTypeReference) : undefined;
    const refuse = (): never => {
      const fix = "Give each input a name. For any number of values, take a list.";
      throw reading.refuse(declaration ?? node, `...${symbol.name} is a rest parameter`, fix);
    };
    return checker.getTypeArguments(tuple ?? refuse()).map((item, index) => {
      const original = tuple?.target.labeledElementDeclarations?.[index];
      return isPlain(original) ? [original, item] : refuse();
    });
  });
}

function properties(
  reading: Reading,
  declaration: ParameterDeclaration,
  pattern: ObjectBindingPattern,
  given: Type,
  position: number,
): Slot[] {
  const { ts, checker } = reading;
  const type = checker.getNonNullableType(given);
  if (type.flags & ts.TypeFlags.Any) new ShapeReader(reading, declaration).read([given], pattern.getText());
  if (type.isUnion() || type.getProperties().length === 0 || checker.getIndexInfosOfType(type).length > 0) {
    const fix = "Give it an object type that names each property, or take the object as one named parameter.";
    throw reading.refuse(declaration, `The type of ${pattern.getText()} does not list its properties`, fix);
  }
  new ShapeReader(reading, declaration).mustBePlain(type, pattern.getText());
  // The function is always given the object, so a default for the whole would be passed over.
  if (declaration.initializer && JSON.stringify(constantOf(reading, declaration.initializer)) !== "{}") {
    const fix = "Give each property its own default, as in ({ width = 64 }: Size = {}).";
    throw reading.refuse(declaration.initializer, `${pattern.getText()} has one default for all its properties`, fix);
  }
  const tags = ts.getJSDocTags(declaration.parent).filter(ts.isJSDocParameterTag);
  const nested = tags.flatMap((tag) => {
    const literal = tag.typeExpression?.type;
    return literal && ts.isJSDocTypeLiteral(literal) ? (literal.jsDocPropertyTags ?? []) : tag;
  });
  return type.getProperties().map((symbol) => {
    const { name } = symbol;
    const element = pattern.elements.find(
      (one) => (one.propertyName ?? one.name).getText().replace(/["']/g, "") === name,
    );
    const tag = nested.find((one) => one.name.getText().split(".").at(-1) === name);
    return {
      name,
      description: reading.aboutProperty(symbol) || tidy(ts.getTextOfJSDocComment(tag?.comment) ?? ""),
      position,
      property: true,
      optional: (symbol.flags & ts.SymbolFlags.Optional) !== 0,
      node: symbol.valueDeclaration ?? element ?? declaration,
      type: checker.getTypeOfSymbol(symbol),
      initializer: element?.initializer,
    };
  });
}

function parameterOf(reading: Reading, slot: Slot): Parameter {
  const { ts, checker } = reading;
  const { name, description, position, property, node, initializer } = slot;
  const all = alternatives(slot.type);
  const types = all.filter(({ flags }) => !(flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Null)));
  const omissible =
    slot.optional || initializer !== undefined || all.some(({ flags }) => flags & ts.TypeFlags.Undefined);
  const optional = omissible || types.length < all.length;
  const flag = `--${kebabCase(name)}`;
  const common = { name, flag, description, position, property, optional, nullable: optional && !omissible };

  const marked = types.length === 1 && types[0] ? markOf(checker, types[0]) : undefined;
  if (marked && marked.mark !== "integer") {
    if (!ARTIFACT_KINDS.test(marked.artifact)) {
      const fix = 'Use "Artifact", "Dataset", "Model", "Metrics", "ClassificationMetrics", "HTML" or "Markdown".';
      throw reading.refuse(node, `${name} is a file of the kind ${marked.artifact}, which Kubeflow does not know`, fix);
    }
    return { ...common, shape: { kind: "string" }, file: { role: marked.mark, artifact: marked.artifact } };
  }
  const shape = new ShapeReader(reading, node).read(types, name);
  if (!baseOf(shape)) {
    const untyped = shape.kind === "json" && !("type" in node && node.type);
    const problem = untyped ? `${name} has no type` : vague(name, checker.typeToString(slot.type));
    throw reading.refuse(node, problem, `Annotate it with one type, as in "${name}: string". Use ${USUAL_TYPES}.`);
  }
  return { ...common, shape, default: initializer && defaultOf(reading, name, initializer, shape) };
}

export function vague(name: string, type: string): string {
  return `The type of ${name}, ${type}, is not one kind of value`;
}

function defaultOf(reading: Reading, name: string, initializer: Expression, shape: Shape): Value | undefined {
  const value = constantOf(reading, initializer) ?? undefined;
  if (value === undefined || (shape.kind === "bigint" && /^-?\d+$/.test(String(value)))) return value;
  const problem = misfit(value, shape, `The default of ${name}`, true);
  if (problem) throw reading.refuse(initializer, problem, `Make it ${describe(shape)}, or change the type.`);
  return value;
}
