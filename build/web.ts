/** Bundles the dev server's page into dist/web. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("../../", import.meta.url));

// The compiler's pass over local/ leaves the page's modules here, where nothing reads them.
rmSync(join(root, "dist", "local", "web"), { recursive: true, force: true });
await build({
  absWorkingDir: join(root, "local", "web"),
  entryPoints: ["main.tsx", "styles/main.css", "index.html", "icon.svg"],
  entryNames: "[name]",
  loader: { ".html": "copy", ".svg": "copy" },
  outdir: join(root, "dist", "web"),
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
