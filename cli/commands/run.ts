import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { readRequestFile, TrainyardError } from "../../local/index.js";
import { type CommonFlags, STACK_FLAG, withExamples, withRunFlags } from "../flags.js";
import { followRun, printJsonFailure } from "../follow-run.js";

export function addRunCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("run")
    .description("Run a request file")
    .argument(
      "<REQUEST>",
      "YAML or JSON with a pipeline and its options. Its relative paths start from its own folder.",
    )
    .option("--force", "Run again even if the same request has finished.")
    .option("--cloud", "Run it on a deployed stack, and follow it.")
    .option(...STACK_FLAG);
  withExamples(withRunFlags(command), ["trainyard run survey.yaml", "trainyard run survey.yaml --cloud --json"]).action(
    async (file: string, { force, ...flags }: CommonFlags & { force?: boolean; cloud?: boolean; stack?: string }) => {
      const request = await readRequestFile(file).catch((error: unknown) => {
        if (flags.json && error instanceof TrainyardError) printJsonFailure(error, null, null);
        throw error;
      });
      await followRun(
        { ...request, ...(force && { force }) },
        { ...flags, signal, fromFile: true, cwd: dirname(resolve(file)) },
      );
    },
  );
}
