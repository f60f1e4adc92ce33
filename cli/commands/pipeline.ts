import type { Command } from "commander";
import type { Pipeline } from "../../local/index.js";
import { argumentName, flagOf, optionsOf } from "../../shared/define/options.js";
import { someOf } from "../../shared/text/index.js";
import { type CommonFlags, flagFor, withExamples, withRunFlags } from "../flags.js";
import { followRun } from "../follow-run.js";

/** A pipeline's own command, made from its request schema. */
export function addPipelineCommand(program: Command, pipeline: Pipeline, signal: AbortSignal): void {
  const command = program.command(pipeline.name).description(pipeline.description);
  for (const info of optionsOf(pipeline.request)) {
    if (info.name === pipeline.argument) command.argument(`[${argumentName(info)}]`, info.description);
    if (info.name !== pipeline.argument || info.alsoFlag) command.addOption(flagFor(info));
  }
  passOnForeignFlags(command.allowExcessArguments(), pipeline);
  withExamples(withRunFlags(command), pipeline.examples).action(
    async (argument: string | undefined, flags: CommonFlags) => {
      const { json, workers, verbose, ...options } = flags;
      if (command.args.length > 1) {
        command.error(
          `error: too many arguments: ${someOf(command.args, 3)}\nPut quotes around a pattern, or a name with spaces.`,
        );
      }
      if (argument !== undefined && pipeline.argument in options) {
        command.error(`error: "${argument}" and ${flagOf(pipeline.argument)} say the same thing: give one of them`);
      }
      await followRun(
        { pipeline: pipeline.name, [pipeline.argument]: argument, ...options },
        { json, workers, verbose, signal },
      );
    },
  );
}

/** An unknown flag that the pipeline can explain goes into the request, whose own check then refuses it. */
function passOnForeignFlags(command: Command, pipeline: Pipeline): void {
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => {
    const parsed = parseOptions(args);
    const flags = parsed.unknown.flatMap((arg) => /^--[^=]+/.exec(arg) ?? []);
    const foreign = flags.find((flag) => pipeline.refuseFlag?.(flag));
    if (!foreign) return parsed;
    command.setOptionValue(foreign, true);
    return { ...parsed, unknown: [] };
  };
}
