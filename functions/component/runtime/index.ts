/** The part of main.mjs that is not the user's. This folder is bundled into it, and imports only Node's own modules. */
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { parseArguments, UsageError } from "./arguments.js";
import { countHandles, endOnSignals, exit, idle, refuseEarlyExit, workSettled } from "./ending.js";
import { filesOf, prepareFiles, ResultError, unwritten, writeResults } from "./files.js";
import { helpText } from "./help.js";
import type { Signature } from "./signature.js";

type Load = () => Promise<(...args: unknown[]) => unknown>;

/** `load` runs the user's module, which waits until the arguments are known to be right. */
export async function main(signature: Signature, load: Load): Promise<never> {
  try {
    const printed = await run(signature, load);
    if (printed !== undefined) process.stdout.write(`${printed}\n`);
    return await exit();
  } catch (error) {
    const usage = error instanceof UsageError;
    const ours = usage || error instanceof ResultError;
    const text = ours ? `Error: ${error.message}` : typeof error === "string" ? `Error: ${error}` : inspect(error);
    process.stderr.write(`${text}\n${usage ? "Run it with --help to see what it takes.\n" : ""}`);
    return exit(usage ? 2 : 1);
  }
}

async function run(signature: Signature, load: Load): Promise<string | undefined> {
  const call = parseArguments(signature, process.argv.slice(2));
  if (call === "help") return helpText(signature);
  prepareFiles(signature, call);
  provideCommonJs();
  // Otherwise a module that is also a script would take main.mjs for itself, and run as one.
  process.argv[1] = dirname(fileURLToPath(import.meta.url));
  endOnSignals();

  const usual = countHandles();
  const allowExit = refuseEarlyExit(() => signature.result !== undefined || unwritten(signature, call) !== undefined);
  const stuck = idle().then(() => Promise.reject(new ResultError("The function's promise can never settle")));
  const value = await Promise.race([load().then((work) => work(...call.args)), stuck]);
  const outputs = filesOf(signature, call, "output").map(({ path }) => path);
  await workSettled(usual, outputs);
  allowExit();
  return writeResults(signature, call, value);
}

/** As globals, these cannot clash with names that the user's module declares. */
function provideCommonJs(): void {
  const file = fileURLToPath(import.meta.url);
  Object.assign(globalThis, { require: createRequire(file), __filename: file, __dirname: dirname(file) });
}
