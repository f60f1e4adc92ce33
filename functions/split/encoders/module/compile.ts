import { isBuiltin } from "node:module";
import { dirname, extname } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "esbuild";
import { digest } from "../../../../shared/digest/index.js";
import { InputError } from "../../../../shared/errors/index.js";
import { hasScheme } from "../../../../shared/locations/index.js";
import type { ObjectReader } from "../../../../shared/ports/objects.js";
import { compileFailure, ENCODER_BUILD } from "../../../../shared/settings/encoders.js";

const OWN_PLACE = /import\.meta|__dirname|__filename/;

/** A module on this machine, with its own imports, as one script in a data URL. Installed packages stay where they are. */
export async function compileModule(path: string, objects: ObjectReader): Promise<{ url: string; digest: string }> {
  if (hasScheme(path) || !(await objects.stat(path))) {
    throw new InputError("unknown-encoder", `The encoder ${path} is not a file on this machine`, {
      fix: "Give the path of a JavaScript or TypeScript module, or one of transcription, image, table and bytes.",
    });
  }
  const { build } = await import("esbuild");
  const packages = new Set<string>();
  const from = JSON.stringify(pathToFileURL(path).href);
  const { outputFiles } = await build({
    ...ENCODER_BUILD,
    entryPoints: [path],
    absWorkingDir: dirname(path),
    // These conditions choose the files of a package that Node itself would.
    conditions: [],
    banner: { js: `import{createRequire as __require}from"node:module";const require=__require(${from});` },
    plugins: [leavePackages(packages), keepPlaces(objects)],
  }).catch((error: unknown) => Promise.reject(compileFailure(path, error)));

  const code = `${outputFiles[0]?.text}\n//# sourceURL=${pathToFileURL(path).href}`;
  const installed = await Promise.all([...packages].sort().map(async (file) => (await objects.stat(file))?.generation));
  return {
    url: `data:text/javascript;base64,${Buffer.from(code).toString("base64")}`,
    digest: digest([code, installed]),
  };
}

/** A package may have native code or files of its own, so it is imported from its folder, and its entry noted. */
function leavePackages(entries: Set<string>): Plugin {
  return {
    name: "leave-packages",
    setup({ onResolve, resolve }) {
      onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
        if (pluginData || kind === "entry-point" || isBuiltin(path)) return undefined;
        const found = await resolve(path, { kind, resolveDir, importer, pluginData: true });
        if (!/[/\\]node_modules[/\\].*\.[cm]?js$/.test(found.path)) return undefined;
        entries.add(found.path);
        return { path: kind === "require-call" ? found.path : pathToFileURL(found.path).href, external: true };
      });
    },
  };
}

/** Lets each file go on finding its neighbours, as it would if Node had loaded it. */
function keepPlaces(objects: ObjectReader): Plugin {
  return {
    name: "keep-places",
    setup({ onLoad, esbuild }) {
      onLoad({ filter: /\.[cm]?[jt]s$/ }, async ({ path }) => {
        const source = (await objects.read(path)).toString();
        if (!OWN_PLACE.test(source)) return undefined;
        const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
        const define = {
          "import.meta": JSON.stringify(meta),
          __filename: JSON.stringify(meta.filename),
          __dirname: JSON.stringify(meta.dirname),
        };
        const loader = extname(path).endsWith("ts") ? "ts" : "js";
        return { contents: (await esbuild.transform(source, { loader, define, sourcefile: path })).code };
      });
    },
  };
}
