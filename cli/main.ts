import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { pipelines } from "../local/index.js";
import { hasCode, InputError, toTrainyardError } from "../shared/errors/index.js";
import { addDemoCommand } from "./commands/demo.js";
import { addDevCommand } from "./commands/dev.js";
import { addDoctorCommand } from "./commands/doctor.js";
import { addInitCommand } from "./commands/init.js";
import { addInspectCommand } from "./commands/inspect.js";
import { addMatchCommand } from "./commands/match.js";
import { addModelsCommand } from "./commands/models.js";
import { addPipelineCommand } from "./commands/pipeline.js";
import { addPredictCommand } from "./commands/predict.js";
import { addRunCommand } from "./commands/run.js";
import { addRunsCommand } from "./commands/runs.js";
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
// Describing a pipeline's flags takes time, so a command that names one does without the others.
const named = pipelines.find(({ name }) => name === args[0]);

const program = new Command("trainyard")
  .description("Turn raw data into training sets and models")
  .version(version)
  .showHelpAfterError(HELP_HINT)
  .exitOverride();
for (const pipeline of named ? [named] : pipelines) addPipelineCommand(program, pipeline, signal);
addPredictCommand(program, signal);
addInspectCommand(program, signal);
addMatchCommand(program);
addModelsCommand(program);
addRunCommand(program, signal);
addRunsCommand(program);
addDevCommand(program, signal);
addDoctorCommand(program, signal);
addDemoCommand(program, signal);
addInitCommand(program);
withExamples(program, [
  "trainyard demo",
  "trainyard images photos --out results",
  "trainyard predict results new-photos",
]);
program.addHelpText("after", "\nExit status: 0 done, 1 failed, 2 bad request or input, 3 a gate refused the result.");

function fail(thrown: unknown): false {
  if (thrown instanceof CommanderError) {
    process.exitCode = thrown.exitCode === 0 ? EXIT.done : EXIT.badInput;
    if (thrown.exitCode !== 0 && args.includes("--json") && named) {
      printJsonFailure(
        new InputError("bad-request", thrown.message.replace(/^error: /, ""), { fix: HELP_HINT }),
        null,
        args[0],
      );
    }
  } else if (signal.reason instanceof Stopped) process.exitCode = signal.reason.exitStatus;
  else {
    const error = toTrainyardError(thrown);
    sayError(error);
    process.exitCode = error.kind === "input" ? EXIT.badInput : EXIT.failed;
  }
  return false;
}

/** For the launcher, which keeps the compiled code of a command that has done its work. */
export const warmed: Promise<boolean> = program.parseAsync(args, { from: "user" }).then(() => true, fail);
