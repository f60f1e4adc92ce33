/** What a deployment, which bundles users' encoders, and the function that runs them must agree on. */
import type { BuildOptions, Message } from "esbuild";
import { InputError, messageOf } from "../errors/index.js";

export const BUILT_IN_ENCODERS = ["transcription", "image", "table", "bytes"];

/** Its path in the functions' archive, whose scripts all lie at the top. */
export function bundledEncoderFile(name: string): string {
  return `encoders/${name}.mjs`;
}

export const ENCODER_BUILD = {
  bundle: true,
  write: false,
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "silent",
} as const satisfies BuildOptions;

export function compileFailure(path: string, error: unknown): InputError {
  const [first] = (error as { errors?: Message[] }).errors ?? [];
  const place = first?.location ? `${first.location.file}, line ${first.location.line}: ` : "";
  return new InputError(
    "bad-encoder",
    `The encoder ${path} does not compile: ${place}${first?.text ?? messageOf(error)}`,
    {
      fix: "Mend it, and install any package that it imports.",
      cause: error,
    },
  );
}
