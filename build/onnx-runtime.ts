/**
 * onnxruntime-web is 145 MB of builds for browsers, of which Node loads a tenth. The package carries that tenth, as
 * the `#onnxruntime-web` of package.json's imports, and does not depend on the rest.
 */
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

/** The library looks for these beside itself. */
const ENGINE = ["ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"];

const NOTICE = `These files are from the npm package onnxruntime-web, and are under the MIT License.
Copyright (c) Microsoft Corporation. All rights reserved.
The licence's text, and the notices of the libraries within, are LICENSE and ThirdPartyNotices.txt at
https://github.com/microsoft/onnxruntime
`;

export async function writeOnnxRuntime(root: string): Promise<void> {
  const source = join(root, "node_modules", "onnxruntime-web", "dist");
  const folder = join(root, "dist", "onnxruntime-web");
  await build({
    absWorkingDir: root,
    entryPoints: [join(source, "ort.node.min.mjs")],
    outfile: join(folder, "index.mjs"),
    bundle: true,
    format: "esm",
    platform: "node",
    minifyWhitespace: true,
    legalComments: "inline",
    logLevel: "error",
  });
  for (const name of ENGINE) copyFileSync(join(source, name), join(folder, name));
  writeFileSync(join(folder, "NOTICE"), NOTICE);
}
