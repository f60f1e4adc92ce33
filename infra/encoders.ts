/** Users' encoders go into the functions' archive, which no function can write, and never into a bucket that one can. */
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type BuildResult, buildSync } from "esbuild";
import { unzipSync, zipSync } from "fflate";
import { digest, sha256 } from "../shared/digest/index.js";
import { InputError } from "../shared/errors/index.js";
import { BUILT_IN_ENCODERS, bundledEncoderFile, compileFailure, ENCODER_BUILD } from "../shared/settings/encoders.js";

/** Native packages cannot be bundled, and the archive installs these two. */
const INSTALLED = ["sharp", "onnxruntime-node"];
const REQUIRE = 'import{createRequire as __require}from"node:module";const require=__require(import.meta.url);';
/** As in the archive that the build makes: a fixed local time, and files that anyone may read. */
const ZIP_OPTIONS = { mtime: new Date(2000, 0, 1), os: 3, attrs: 0o100644 << 16 };

export interface Code {
  /** The path of the archive to deploy. */
  archive: string;
  /** By encoder name. Undefined when there are none. */
  digests?: Record<string, string>;
}

/** `encoders` are the paths of modules, by name. The same modules give the same archive. */
export function withEncoders(archive: string, encoders: Record<string, string>): Code {
  const names = Object.keys(encoders).sort();
  if (names.length === 0) return { archive };
  const files = unzipSync(readFileSync(archive));
  const digests: Record<string, string> = {};
  for (const name of names) {
    const code = compile(name, resolve(encoders[name] ?? ""));
    files[bundledEncoderFile(name)] = Buffer.from(code);
    digests[name] = digest(code, 16);
  }
  const bytes = zipSync(files, ZIP_OPTIONS);
  const path = resolve(
    process.env.TRAINYARD_HOME || ".trainyard",
    "assets",
    `functions-${sha256(bytes).slice(0, 16)}.zip`,
  );
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, bytes);
  renameSync(`${path}.${process.pid}`, path);
  return { archive: path, digests };
}

function compile(name: string, path: string): string {
  if (BUILT_IN_ENCODERS.includes(name)) {
    throw new InputError("bad-stack", `encoders: "${name}" is the name of a built-in encoder`, {
      fix: "Choose another.",
    });
  }
  const { outputFiles, metafile } = build(path);
  const exported = Object.values(metafile.outputs).flatMap((output) => output.exports);
  if (exported.includes("encode") || exported.includes("default")) return outputFiles[0]?.text ?? "";
  throw new InputError("bad-encoder", `The encoder ${path} does not export encode`, {
    fix: "Export a function named encode, and optionally one named validate.",
  });
}

function build(path: string): BuildResult<{ write: false; metafile: true }> {
  try {
    return buildSync({
      ...ENCODER_BUILD,
      entryPoints: [path],
      absWorkingDir: dirname(path),
      external: INSTALLED,
      banner: { js: REQUIRE },
      metafile: true,
    });
  } catch (error) {
    throw compileFailure(path, error);
  }
}
