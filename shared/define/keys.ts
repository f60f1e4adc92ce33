import type { ErrorBody } from "../errors/index.js";

/** A command that a message quotes keeps its flags, up to its closing quote or the end of its sentence. */
const COMMAND_OR_FLAG =
  /\b(?:trainyard|gcloud|pulumi|npm|node|docker|podman|buildah) [a-z-](?:[^".\n]|\.\S)*|(?<![^\s(])--([a-z][a-z\d-]*)/g;

/** These belong to the command, whatever its request came from. */
export const COMMAND_FLAGS = ["workers", "json", "verbose", "cloud", "stack"];

/** Errors name options as flags. This rewords one for whoever wrote the request as YAML or JSON. */
export function inKeys({ kind, code, message, fix }: ErrorBody): ErrorBody {
  const reworded = (text: string): string =>
    text.replace(COMMAND_OR_FLAG, (all, flag?: string) => {
      if (!flag || COMMAND_FLAGS.includes(flag)) return all;
      if (flag === "force") return '"force: true"';
      return `"${flag.replace(/-(\w)/g, (_dash, letter: string) => letter.toUpperCase())}"`;
    });
  // Any other kind may quote another program's output.
  return kind === "input"
    ? { kind, code, message: reworded(message), fix: reworded(fix) }
    : { kind, code, message, fix };
}
