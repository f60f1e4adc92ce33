import type { CompilerOptions, ParseConfigHost } from "typescript";
import { InputError } from "../../../shared/errors/index.js";
import { join, parent, within } from "../../../shared/locations/index.js";
import { MAX_DECLARED_BYTES, MAX_TYPED_BYTES } from "../limits.js";
import { ancestors } from "../source/bounds.js";
import type { Source } from "../source/open.js";
import type { Compiler } from "./compiler.js";

export interface Tsconfig {
  /** Import aliases, whose targets are absolute. */
  paths: Record<string, string[]>;
  /** The options that change what the code does once its types are gone, as a tsconfig.json spells them. */
  emitting: Record<string, unknown>;
  warnings: string[];
}

const PLAIN_OPTIONS = [
  "experimentalDecorators",
  "useDefineForClassFields",
  "verbatimModuleSyntax",
  "jsxFactory",
  "jsxFragmentFactory",
  "jsxImportSource",
];
const CANNOT_FIND_OR_READ = [5083, 6053];

/** Reads only the source's own files, so that nothing outside it can change the result. */
export function confinedReader(ts: Compiler, { bounds }: Source): Pick<ParseConfigHost, "fileExists" | "readFile"> {
  const code = { limit: MAX_TYPED_BYTES, what: "code", read: 0 };
  const declarations = { limit: MAX_DECLARED_BYTES, what: "declarations", read: 0 };
  return {
    fileExists: (path) => ts.sys.fileExists(path) && bounds.nameOf(path) !== undefined,
    readFile(path) {
      const name = bounds.nameOf(path);
      if (name === undefined) return undefined;
      const kind = /\.d\.[cm]?ts$|(^|\/)package\.json$/.test(name) ? declarations : code;
      kind.read += ts.sys.getFileSize?.(path) ?? 0;
      if (kind.read > kind.limit) throw tooMuchToRead(name, kind);
      return ts.sys.readFile(path);
    },
  };
}

function tooMuchToRead(name: string, { limit, what }: { limit: number; what: string }): InputError {
  const problem = `With ${name}, the function's types would come from over ${limit / 2 ** 20} MiB of ${what}`;
  return new InputError("source-too-large", problem, {
    fix: "Give the function a return type, so that what only its body uses is not read. Pass large data as an InputFile.",
  });
}

/** The source's nearest tsconfig.json, with what it extends. The compiler and the bundler are both given this. */
export function readTsconfig(ts: Compiler, source: Source): Tsconfig {
  const reader = confinedReader(ts, source);
  const file = ancestors(parent(join(source.root, source.entry)))
    .map((folder) => join(folder, "tsconfig.json"))
    .find((path) => within(source.root, path) && reader.fileExists(path));
  if (!file) return { paths: {}, emitting: {}, warnings: [] };

  const name = within(source.root, file);
  const { config, error } = ts.readConfigFile(file, reader.readFile);
  if (error) {
    const line = (error.file?.getLineAndCharacterOfPosition(error.start ?? 0).line ?? 0) + 1;
    throw new InputError("bad-source", `${name}:${line}: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}`, {
      fix: "Correct the file.",
    });
  }
  const host = { ...reader, useCaseSensitiveFileNames: true, readDirectory: () => [] };
  const { options, errors } = ts.parseJsonConfigFileContent(config, host, parent(file), undefined, file);
  const incomplete = errors.some(({ code }) => CANNOT_FIND_OR_READ.includes(code));
  return {
    paths: absolutePaths(options, parent(file)),
    emitting: {
      ...Object.fromEntries(PLAIN_OPTIONS.map((option) => [option, options[option]])),
      ...(options.target && options.target < ts.ScriptTarget.ES2022 && { target: "es2021" }),
      ...(options.jsx && options.jsx >= ts.JsxEmit.ReactJSX && { jsx: "react-jsx" }),
    },
    warnings: incomplete ? [`${name} extends a file that is not in the source, so only its own options count.`] : [],
  };
}

function absolutePaths({ paths = {}, baseUrl, pathsBasePath }: CompilerOptions, folder: string): Tsconfig["paths"] {
  const base = String(baseUrl ?? pathsBasePath ?? folder);
  const absolute = (target: string): string => (target.startsWith("/") ? target : join(base, target));
  const entries = Object.entries({ ...(baseUrl && { "*": ["*"] }), ...paths });
  return Object.fromEntries(entries.map(([alias, targets]) => [alias, [targets].flat().map(String).map(absolute)]));
}
