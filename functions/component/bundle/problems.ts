import type { Message } from "esbuild";
import { InputError } from "../../../shared/errors/index.js";
import { resolve } from "../../../shared/locations/index.js";
import { compareText } from "../../../shared/text/index.js";
import { PACKAGE_NAME } from "../signature/program.js";
import type { Source } from "../source/open.js";
import type { Refusal } from "./inspector.js";

export function placeOf({ location }: Message, { bounds, root, entry }: Source): string {
  const name = location && bounds.nameOf(resolve(root, location.file));
  return name ? `${name}:${location.line}` : entry;
}

/** The first of the bundler's errors. Our own come first, as the rest may only follow from them. */
export function bundleError(errors: readonly Message[], source: Source): InputError {
  const all = errors.map((error) => {
    const ours: Refusal | undefined = error.detail?.fix ? error.detail : undefined;
    const { code, fix } = ours ?? { code: "bad-source", fix: fixFor(error.text, source) };
    const text = error.text.replace(/ in "trainyard:[^"]*"/, ` in "${PACKAGE_NAME}"`);
    return { order: ours ? 0 : 1, error: new InputError(code, `${placeOf(error, source)}: ${text}`, { fix }) };
  });
  all.sort((a, b) => a.order - b.order || compareText(a.error.message, b.error.message));
  return all[0]?.error ?? new InputError("bad-source", `${source.entry} cannot be bundled`, { fix: "Check it." });
}

function fixFor(problem: string, { copied }: Source): string {
  if (/^No matching export in "trainyard:/.test(problem))
    return `A component can take only types from ${PACKAGE_NAME}. Import them with "import type".`;
  if (/^No loader/.test(problem))
    return 'Import a text file with { type: "text" }, and any other with { type: "bytes" }, or take it as an InputFile.';
  if (/^Could not resolve "[./]/.test(problem)) return "Check the path, and that the file is in the source.";
  if (!/^Could not resolve/.test(problem)) return "Correct the source.";
  return copied
    ? 'Nothing is installed for you. Run "npm install --omit=dev" first, and include node_modules in the source.'
    : "Install the package in the function's project, with npm install.";
}
