import type {
  CompilerHost,
  CompilerOptions,
  CreateSourceFileOptions,
  Program,
  ResolvedModuleFull,
  SourceFile,
} from "typescript";
import { join, parent, within } from "../../../shared/locations/index.js";
import { realPath, withSlashes } from "../source/bounds.js";
import type { Source } from "../source/open.js";
import type { Compiler } from "./compiler.js";
import { needlessImports } from "./imports.js";
import { marked, OUR_TYPES } from "./marks.js";
import { confinedReader, type Tsconfig } from "./tsconfig.js";

/**
 * A `quick` program has neither the standard library nor any package's types. Most signatures need no more. Only an
 * `exhaustive` one follows the imports that a function's body alone uses, which may declare a global type.
 */
export type Depth = "quick" | "full" | "exhaustive";

export const PACKAGE_NAME = "trainyard";
const MODULE = "/trainyard-types/module.d.ts";
const GLOBALS = "/trainyard-types/globals.d.ts";
export const QUICK_LIBRARY = "/trainyard-types/quick.d.ts";

/** The checker needs these to exist. Each has a member of its own, or every type would extend it. */
const NEEDED = "Boolean Function IArguments Number RegExp String";

const MADE_UP = new Map([
  [MODULE, OUR_TYPES.map((line) => `export ${line}`).join("\n")],
  [GLOBALS, OUR_TYPES.join("\n")],
  [
    QUICK_LIBRARY,
    `${NEEDED.replace(/\w+/g, "interface $& { is$&: 1 }")}
    interface Object {} interface CallableFunction extends Function {} interface NewableFunction extends Function {}
    interface Array<T> { length: number; [index: number]: T }
    interface ReadonlyArray<T> { readonly length: number; readonly [index: number]: T }
    interface Promise<T> { then(fulfilled: (value: T) => unknown): unknown }
    type Record<K extends keyof any, T> = { [P in K]: T };`,
  ],
]);

/** Parsing the standard library is most of a full program's work, so a process does it once. */
const libraryFiles = new Map<string, SourceFile>();

/** Parses the entry and what it imports. Nothing is run: not the source, and no plugin that a tsconfig.json names. */
export function createProgram(ts: Compiler, source: Source, { paths }: Tsconfig, depth: Depth): Program {
  const entry = join(source.root, source.entry);
  const full = depth !== "quick";
  const options: CompilerOptions = {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    moduleDetection: ts.ModuleDetectionKind.Force,
    customConditions: ["node"],
    strict: true,
    allowJs: full,
    resolveJsonModule: true,
    jsx: ts.JsxEmit.Preserve,
    noEmit: true,
    paths,
    pathsBasePath: source.root,
    configFilePath: join(parent(entry), "tsconfig.json"),
    types: full ? ["node"] : [],
    ...(full ? { lib: ["lib.esnext.d.ts"] } : { noLib: true }),
  };
  const rootNames = [entry, GLOBALS, ...(full ? [] : [QUICK_LIBRARY])];
  return ts.createProgram({ rootNames, options, host: hostFor(ts, source, options, depth) });
}

function hostFor(ts: Compiler, source: Source, options: CompilerOptions, depth: Depth): CompilerHost {
  const library = parent(withSlashes(ts.getDefaultLibFilePath(options)));
  const reader = confinedReader(ts, source);
  const cache = ts.createModuleResolutionCache(source.root, (name) => name, options);
  const resolve = (name: string, importer: string): ResolvedModuleFull | undefined => {
    if (name === PACKAGE_NAME) return { resolvedFileName: MODULE, extension: ts.Extension.Dts };
    const found = ts.resolveModuleName(name, importer, options, host, cache).resolvedModule;
    return depth === "quick" && found?.isExternalLibraryImport ? undefined : found;
  };
  const host: CompilerHost = {
    ...reader,
    getSourceFile(path, language) {
      const how = typeof language === "object" ? language : { languageVersion: language };
      if (within(library, join(path)) !== undefined) return libraryFile(ts, path, how);
      const text = MADE_UP.get(path) ?? reader.readFile(path);
      if (text === undefined) return undefined;
      const file = ts.createSourceFile(path, text, how);
      const withMarks = marked(ts, file);
      return withMarks === text ? file : ts.createSourceFile(path, withMarks, how);
    },
    resolveModuleNameLiterals(names, importer, _reference, _options, file) {
      const needless = depth === "exhaustive" ? new Set() : needlessImports(ts, file);
      return names.map(({ text }) => ({ resolvedModule: needless.has(text) ? undefined : resolve(text, importer) }));
    },
    directoryExists: (path) => ts.sys.directoryExists(path),
    realpath: (path) => realPath(path) ?? path,
    getDefaultLibFileName: () => ts.getDefaultLibFilePath(options),
    getDefaultLibLocation: () => library,
    getCurrentDirectory: () => source.root,
    getCanonicalFileName: (path) => path,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
    writeFile() {},
  };
  return host;
}

function libraryFile(ts: Compiler, path: string, how: CreateSourceFileOptions): SourceFile | undefined {
  const text = libraryFiles.has(path) ? undefined : ts.sys.readFile(path);
  if (text !== undefined)
    libraryFiles.set(
      path,
      ts.createSourceFile(path, text, { ...how, jsDocParsingMode: ts.JSDocParsingMode.ParseNone }),
    );
  return libraryFiles.get(path);
}
