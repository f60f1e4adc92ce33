/**
 * Most of a short command goes on finding and reading modules, once in the command and again in each worker. So both
 * programs are bundled, and their built files only import the bundles. The library stays a module a file.
 */
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, posix, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";
import { ENGLISH_ONLY, REQUIRE } from "./bundling.js";

const PROGRAMS = { cli: "cli/main", worker: "local/workers/main" };

/** Plain JavaScript that every run loads. Any other package is loaded from where it is installed. */
const BUNDLED = new Set([
  "commander",
  "csv-stringify/sync",
  "fastest-levenshtein",
  "ipaddr.js",
  "p-limit",
  "p-map",
  "yaml",
  "zod",
]);

async function writeLaunchers(root: string): Promise<void> {
  const [dist, outdir] = [join(root, "dist"), join(root, "dist", "bundles")];
  rmSync(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: Object.entries(PROGRAMS).map(([out, path]) => ({ out, in: `${path}.ts` })),
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    minifyWhitespace: true,
    lineLimit: 500,
    preserveSymlinks: true,
    banner: { js: REQUIRE },
    logLevel: "warning",
    plugins: [INSTALLED_PACKAGES, ENGLISH_ONLY, ownAddresses(root)],
  });
  for (const [name, path] of Object.entries(PROGRAMS)) {
    const bundle = posix.relative(dirname(path), `bundles/${name}.js`);
    writeFileSync(join(dist, `${path}.js`), `#!/usr/bin/env node\nimport "${bundle}";\n`);
  }
}

const INSTALLED_PACKAGES: Plugin = {
  name: "installed-packages",
  setup({ onResolve }) {
    onResolve({ filter: /^[^./]/ }, ({ path, kind, importer }) => {
      if (kind === "entry-point" || isBuiltin(path) || importer.includes("node_modules")) return undefined;
      // A bundled CommonJS package would have no named exports for `import()`.
      return BUNDLED.has(path) && kind !== "dynamic-import" ? undefined : { external: true };
    });
  },
};

/** In a bundle, a module still takes its address to be that of its own built file. */
function ownAddresses(root: string): Plugin {
  return {
    name: "own-addresses",
    setup({ onLoad }) {
      onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const built = `../${relative(root, path).replaceAll(sep, "/").replace(/ts$/, "js")}`;
        const address = `new URL(${JSON.stringify(built)}, import.meta.url).href`;
        return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", address), loader: "ts" };
      });
    },
  };
}

await writeLaunchers(fileURLToPath(new URL("../../", import.meta.url)));
