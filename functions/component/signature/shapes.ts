import type { Node, Type, TypeReference } from "typescript";
import type { InputError } from "../../../shared/errors/index.js";
import { MAX_TYPE_DEPTH, MAX_TYPE_PARTS } from "../limits.js";
import type { Literal, Shape } from "../runtime/signature.js";
import { markOf } from "./marks.js";
import { QUICK_LIBRARY } from "./program.js";
import type { Reading } from "./reading.js";

export const USUAL_TYPES =
  "string, number, Integer, boolean, a union of strings, a list, an object of those, InputFile or OutputFile";

export const NOT_FOUND = "cannot be found";

const INSTEAD: Array<[RegExp, string]> = [
  [/^(Date|URL|RegExp)\b/, "Use a string, and convert it in the function."],
  [/^(Readonly)?Map\b/, "Use a Record<string, ...>."],
  [/^((Readonly)?Set|(Async)?(Iterable|Generator)\w*)\b/, "Use a list."],
  [/Buffer|^\w+Array\b|^Blob\b/, "Pass bytes as an InputFile or an OutputFile, and numbers as number[]."],
  [/^(String|Number|Boolean|Object)$/, "Spell the type in lower case."],
];

/** Turns one parameter's type, or the result's, into the shape that main.mjs checks. */
export class ShapeReader {
  private readonly open: Type[] = [];
  private parts = 0;

  /** Among `results`, a file's path is a string like any other. */
  constructor(
    private readonly reading: Reading,
    private readonly node: Node,
    private readonly results = false,
  ) {}

  /** `at` names the value, for messages. `types` are the alternatives of a union, or one type. */
  read(types: readonly Type[], at: string): Shape {
    const { ts } = this.reading;
    const shapes = types.filter(({ flags }) => !(flags & ts.TypeFlags.Undefined)).map((one) => this.one(one, at));
    if (shapes.some(({ kind }) => kind === "json")) return { kind: "json" };
    const options: Shape[] = shapes.filter(({ kind }) => kind !== "choice");
    let values = shapes.flatMap((shape) => (shape.kind === "choice" ? shape.values : []));
    if (values.includes(true) && values.includes(false)) {
      values = values.filter((value) => typeof value !== "boolean");
      options.push({ kind: "boolean" });
    }
    // The checker orders a union by when it first met each member, which other files can change.
    if (values.length > 0) options.push({ kind: "choice", values: values.sort(compareLiterals) });
    return options.length === 1 && options[0] ? options[0] : { kind: "union", options };
  }

  private one(type: Type, at: string): Shape {
    const { ts, checker } = this.reading;
    const { TypeFlags } = ts;
    if (type.flags & TypeFlags.Any && type !== checker.getAnyType()) throw this.unknownType(at);
    if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return { kind: "json" };
    if (type.flags & TypeFlags.Null) return { kind: "choice", values: [null] };
    if (type.isStringLiteral() || type.isNumberLiteral()) return { kind: "choice", values: [type.value] };
    if (type.flags & TypeFlags.BooleanLiteral)
      return { kind: "choice", values: [checker.typeToString(type) === "true"] };

    const mark = markOf(checker, type)?.mark;
    if (mark && mark !== "integer" && !this.results) {
      const fix = "Make each file a parameter of its own. For many files, take one InputFile that is a folder.";
      throw this.reading.refuse(this.node, `${at} is a file inside another type`, fix);
    }
    const is = (flags: number): boolean =>
      (type.isIntersection() ? type.types : [type]).some((one) => one.flags & flags);
    if (is(TypeFlags.StringLike)) return { kind: "string" };
    if (is(TypeFlags.NumberLike)) return { kind: mark === "integer" ? "integer" : "number" };
    if (is(TypeFlags.BigIntLike) && this.open.length === 0) return { kind: "bigint" };
    if (type.flags & TypeFlags.NonPrimitive) return { kind: "object", fields: [], rest: { kind: "json" } };
    if (!is(TypeFlags.Object) || is(TypeFlags.Instantiable | TypeFlags.BigIntLike)) throw this.unsupported(type, at);

    if (this.open.includes(type) || this.open.length >= MAX_TYPE_DEPTH || ++this.parts > MAX_TYPE_PARTS)
      return { kind: "json" };
    this.open.push(type);
    const shape = checker.isArrayType(type) || checker.isTupleType(type) ? this.list(type, at) : this.object(type, at);
    this.open.pop();
    return shape;
  }

  private list(type: Type, at: string): Shape {
    const { ts, checker } = this.reading;
    const { target } = type as TypeReference;
    const items = checker.getTypeArguments(type as TypeReference);
    const flags = "elementFlags" in target ? (target.elementFlags as number[]) : undefined;
    if (flags?.every((flag) => flag & ts.ElementFlags.Required))
      return { kind: "tuple", items: items.map((item, index) => this.read(alternatives(item), `${at}[${index}]`)) };
    const possible = items.flatMap(alternatives).filter((item) => !(item.flags & ts.TypeFlags.Never));
    return { kind: "list", item: possible.length > 0 ? this.read(possible, `${at}[]`) : { kind: "json" } };
  }

  private object(type: Type, at: string): Shape {
    const { ts, checker } = this.reading;
    this.mustBePlain(type, at);
    const fields = type.getProperties().flatMap((property) => {
      const types = alternatives(checker.getTypeOfSymbol(property));
      const absent = types.filter(({ flags }) => flags & ts.TypeFlags.Undefined);
      const optional = absent.length > 0 || (property.flags & ts.SymbolFlags.Optional) !== 0;
      if (absent.length === types.length) return [];
      return { name: property.name, shape: this.read(types, `${at}.${property.name}`), optional };
    });
    const values = checker.getIndexInfosOfType(type).flatMap((index) => alternatives(index.type));
    if (values.length > 0) return { kind: "object", fields, rest: this.read([...new Set(values)], `${at}[...]`) };
    return fields.length > 0 ? { kind: "object", fields } : { kind: "object", fields, rest: { kind: "json" } };
  }

  /** Refuses what JSON cannot carry, and an interface that would silently lack the members of a base it cannot find. */
  mustBePlain(type: Type, at: string): void {
    const { ts, checker, program } = this.reading;
    const declarations = type.getSymbol()?.declarations ?? [];
    const interfaces = declarations.filter(ts.isInterfaceDeclaration);
    const isBuiltIn = interfaces
      .map((one) => one.getSourceFile())
      .some((file) => file.fileName === QUICK_LIBRARY || program.isSourceFileDefaultLibrary(file));
    const isCallable = type.getCallSignatures().length + type.getConstructSignatures().length > 0;
    const hasMethods = type.getProperties().some(({ flags }) => flags & ts.SymbolFlags.Method);
    if (isBuiltIn || isCallable || hasMethods || (!this.results && declarations.some(ts.isClassLike)))
      throw this.unsupported(type, at);
    const bases = interfaces.flatMap(({ heritageClauses = [] }) => heritageClauses.flatMap(({ types }) => [...types]));
    for (const base of bases.map((node) => checker.getTypeAtLocation(node))) {
      if (base.flags & ts.TypeFlags.Any) throw this.unknownType(at);
      if (base.getSymbol() !== type.getSymbol() && ++this.parts <= MAX_TYPE_PARTS) this.mustBePlain(base, at);
    }
  }

  private unknownType(at: string): InputError {
    const fix = "Check its spelling and its import. It must come from the source, or from a package that is installed.";
    const otherwise = this.results ? "give the function a return type" : `use ${USUAL_TYPES}`;
    return this.reading.refuse(this.node, `The type of ${at} ${NOT_FOUND}`, `${fix} Or ${otherwise}.`);
  }

  private unsupported(type: Type, at: string): InputError {
    const name = this.reading.checker.typeToString(type);
    const inJson = name === "bigint" ? "Inside JSON, use Integer or a string." : undefined;
    const fix = inJson ?? INSTEAD.find(([pattern]) => pattern.test(name))?.[1] ?? `Use ${USUAL_TYPES}.`;
    return this.reading.refuse(this.node, `The type of ${at}, ${name}, cannot pass between pipeline steps`, fix);
  }
}

export function alternatives(type: Type): readonly Type[] {
  return type.isUnion() ? type.types : [type];
}

function compareLiterals(a: Literal, b: Literal): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  return String(a) < String(b) ? -1 : 1;
}
