import type { Signature as CallSignature, Node, SourceFile, Symbol as TsSymbol } from "typescript";
import { InputError } from "../../../shared/errors/index.js";
import { baseName } from "../../../shared/locations/index.js";
import { someOf } from "../../../shared/text/index.js";
import type { Reading } from "./reading.js";

export interface Exported {
  name: string;
  description: string;
  call: CallSignature;
  /** Where a message about the function as a whole points. */
  node: Node;
}

const ANONYMOUS = /^(default|__function|__type)$/;

export function findExported(reading: Reading, file: SourceFile, exportName: string): Exported {
  const { ts, checker } = reading;
  const module = checker.getSymbolAtLocation(file);
  const exports = module ? checker.getExportsOfModule(module) : [];
  const exported = exports.find(({ name }) => name === exportName);
  if (!exported) throw noSuchExport(reading, exportName, exports);

  const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  const node = symbol.declarations?.[0] ?? exported.declarations?.[0] ?? file;
  const title = exportName === "default" ? "The default export" : exportName;
  const type = checker.getTypeOfSymbol(symbol);
  const [call, ...overloads] = type.getCallSignatures();
  if (!call && type.flags & ts.TypeFlags.Any) {
    const fix = "Export a function with typed parameters. If it is imported, check that its file is in the source.";
    throw reading.refuse(node, `${title} has no known type`, fix);
  }
  if (!call) throw reading.refuse(node, `${title} is not a function`, "Export a function, or name one with --export.");
  if (overloads.length > 0)
    throw reading.refuse(node, `${title} is overloaded`, "Export a function that has one signature, and calls this.");

  const declared = call.declaration && ts.getNameOfDeclaration(call.declaration)?.getText();
  const name = [exportName, symbol.name, declared].find((one) => one && !ANONYMOUS.test(one));
  return {
    name: name ?? baseName(reading.source.entry).replace(/\.\w+$/, ""),
    description: reading.about(symbol) || reading.about(call),
    call,
    node,
  };
}

function noSuchExport({ checker, source }: Reading, wanted: string, exports: TsSymbol[]): InputError {
  const functions = exports.filter((one) => checker.getTypeOfSymbol(one).getCallSignatures().length > 0);
  const names = functions.map(({ name }) => name);
  const what = wanted === "default" ? "default export" : `export called ${wanted}`;
  return new InputError("no-such-export", `${source.entry} has no ${what}`, {
    fix:
      names.length > 0
        ? `Name one of its functions with --export: ${someOf(names, 10)}.`
        : 'Put "export default" in front of the function.',
  });
}
