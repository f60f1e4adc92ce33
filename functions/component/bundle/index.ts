/** Makes main.mjs: the function, all that it imports, and the code that calls it. None of it is run. */
import type { BuildFailure, Plugin } from "esbuild";
import { compareText } from "../../../shared/text/index.js";
import type { Compiled } from "../compiled.js";
import type { Signature } from "../runtime/signature.js";
import { PACKAGE_NAME } from "../signature/program.js";
import type { Tsconfig } from "../signature/tsconfig.js";
import type { Source } from "../source/open.js";
import { Inspector } from "./inspector.js";
import { Made } from "./made.js";
import { bundleError, placeOf } from "./problems.js";
import { FOR_NODE } from "./runtime.js";

export interface Parts {
  source: Source;
  tsconfig: Tsconfig;
  exportName: string;
  signature: Signature;
  runtime: string;
}

export type Bundle = Pick<Compiled, "contents" | "warnings"> & { program: string };

const COMPUTED_IMPORTS = ["unsupported-dynamic-import", "unsupported-require-call"];

export async function bundle(parts: Parts): Promise<Bundle> {
  const { build } = await import("esbuild");
  const { source, tsconfig } = parts;
  const inspector = new Inspector(source);
  const { outputFiles, metafile, warnings } = await build({
    ...FOR_NODE,
    entryPoints: ["trainyard:main"],
    absWorkingDir: source.root,
    tsconfigRaw: { compilerOptions: { ...tsconfig.emitting, paths: tsconfig.paths } },
    metafile: true,
    // Names that clash are changed, which a function's `name` must not show.
    keepNames: true,
    define: { "import.meta.main": "false" },
    logOverride: Object.fromEntries(COMPUTED_IMPORTS.map((id) => [id, "warning"])),
    plugins: [ourModules(parts), inspector.plugin],
  }).catch((failure: Partial<BuildFailure>) => {
    throw failure.errors ? bundleError(failure.errors, source) : failure;
  });

  const made = new Made(source, inspector, metafile, outputFiles.map(({ text }) => text).join(""));
  const computed = warnings
    .filter(({ id }) => COMPUTED_IMPORTS.includes(id))
    .map((one) => `${placeOf(one, source)} imports by a computed name, so that import is not in main.mjs.`);
  return {
    program: made.program,
    contents: made.contents(),
    warnings: [...new Set([...inspector.warnings, ...computed, ...made.leftOut()])].sort(compareText),
  };
}

function ourModules({ source, exportName, signature, runtime }: Parts): Plugin {
  const quote = JSON.stringify;
  const modules: Record<string, string> = {
    main: `import { main } from "trainyard:runtime";
      await main(${quote(signature, null, 1)}, async () => (await import(${quote(`./${source.entry}`)}))[${quote(exportName)}]);`,
    runtime,
    // The package need not be installed, as only its types may be used.
    [PACKAGE_NAME]: "export {};",
  };
  return {
    name: "our-modules",
    setup({ onResolve, onLoad }) {
      const namespace = "trainyard";
      onResolve({ filter: /^trainyard(:main|:runtime)?$/ }, ({ path }) => ({
        path: path.split(":").at(-1),
        namespace,
      }));
      onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: modules[path], resolveDir: source.root }));
    },
  };
}
