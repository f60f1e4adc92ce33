import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { pipelinesFor } from "../local/pipelines.js";
import { hasCode, InputError, toTrainyardError } from "../shared/errors/index.js";
import { addPipelineCommand } from "./commands/pipeline.js";
import { withExamples, withKebabFlags } from "./flags.js";
import { printJsonFailure } from "./follow-run.js";
import { EXIT, sayError } from "./output.js";
import { Stopped, stopSignal } from "./stopping.js";

const HELP_HINT = "Add --help to see the options and some examples.";

const manifest = readFileSync(new URL("../../package.json", import.meta.url), "utf8");
const { version } = JSON.parse(manifest) as { version: string };
const signal = stopSignal();

// A reader such as `head` may leave early, which is no failure.
process.stdout.on("error", (error) => {
  if (!hasCode(error, "EPIPE")) throw error;
  process.exit();
});

const args = withKebabFlags(process.argv.slice(2));

const program = new Command("trainyard")
  .description("Turn raw data into training sets and models")
  .version(version)
  .showHelpAfterError(HELP_HINT)
  .exitOverride();
withExamples(program, [
  "trainyard demo",
  "trainyard images photos --out results",
  "trainyard predict results new-photos",
]);
program.addHelpText("after", "\nExit status: 0 done, 1 failed, 2 bad request or input, 3 a gate refused the result.");

function fail(thrown: unknown, isPipeline: boolean): void {
  if (thrown instanceof CommanderError) {
    process.exitCode = thrown.exitCode === 0 ? EXIT.done : EXIT.badInput;
    if (thrown.exitCode !== 0 && args.includes("--json") && (isPipeline || args[0] === "run")) {
      printJsonFailure(
        new InputError("bad-request", thrown.message.replace(/^error: /, ""), { fix: HELP_HINT }),
        null,
        isPipeline ? args[0] : null,
      );
    }
  } else if (signal.reason instanceof Stopped) process.exitCode = signal.reason.exitStatus;
  else {
    const error = toTrainyardError(thrown);
    sayError(error);
    process.exitCode = error.kind === "input" ? EXIT.badInput : EXIT.failed;
  }
}

async function main(): Promise<boolean> {
  // Loading takes time, so a command that names a pipeline does without the others.
  const pipelines = await pipelinesFor(args[0]);
  const isPipeline = pipelines.some(({ name }) => name === args[0]);
  for (const pipeline of pipelines) addPipelineCommand(program, pipeline, signal);
  if (!isPipeline) (await import("./commands/index.js")).addOtherCommands(program, signal);
  try {
    await program.parseAsync(args, { from: "user" });
    return true;
  } catch (thrown) {
    fail(thrown, isPipeline);
    return false;
  }
}

/** For the launcher, which keeps the compiled code of a command that has done its work. */
export const warmed: Promise<boolean> = main();
