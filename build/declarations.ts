/**
 * The type declarations of the package's two entries, and of just the modules that those mention. `tsc` takes several
 * times as long, most of it to read the types of packages that no public type mentions.
 */
import { join, resolve } from "node:path";
import ts from "typescript";

const ENTRIES = ["local/index.ts", "infra/index.ts"];

/** Nothing is checked here, so only a package from whose values an exported type is inferred has to be read. */
const READ = /^(\.|zod$|@pulumi\/pulumi$)/;

export function writeDeclarations(root: string): void {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
  Object.assign(options, { noCheck: true, emitDeclarationOnly: true, typeRoots: [join(root, "node_modules/@types")] });
  const host = ts.createCompilerHost(options);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
  const cache = ts.createModuleResolutionCache(root, host.getCanonicalFileName, options);
  host.resolveModuleNameLiterals = (names, from, _reference, _options, file) =>
    names.map((name) => {
      if (!READ.test(name.text) && !from.includes("node_modules")) return { resolvedModule: undefined };
      const mode = ts.getModeForUsageLocation(file, name, options);
      return ts.resolveModuleName(name.text, from, options, host, cache, undefined, mode);
    });

  const wanted = new Set(ENTRIES.map((entry) => join(root, entry)));
  const program = ts.createProgram([...wanted], options, host);
  for (const path of wanted) {
    const file = program.getSourceFile(path);
    const result = program.emit(file, (name, text) => {
      ts.sys.writeFile(name, text);
      for (const { fileName } of ts.preProcessFile(text).importedFiles) {
        if (fileName.startsWith(".")) wanted.add(resolve(path, "..", fileName.replace(/js$/, "ts")));
      }
    });
    if (result.emitSkipped)
      throw new Error(`${path} has no declarations: ${ts.formatDiagnostics(result.diagnostics, host)}`);
  }
}
