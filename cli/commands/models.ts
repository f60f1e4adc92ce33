import type { Command } from "commander";
import {
  listModels,
  type ModelVersion,
  type Promotion,
  pipelines,
  promoteModel,
  rollBackModel,
} from "../../local/index.js";
import { alignColumns } from "../../shared/text/index.js";
import { withExamples } from "../flags.js";
import { print, printJson } from "../output.js";
import { formatTime } from "../progress/format.js";

interface ModelsFlags {
  json?: boolean;
  force?: boolean;
}

export function addModelsCommand(program: Command): void {
  const models = withExamples(program.command("models").description("List, promote and roll back published versions"), [
    "trainyard models results",
    "trainyard models promote results v3",
    "trainyard models rollback gs://my-output/embeddings/songs",
  ]);
  const subcommand = (name: string, description: string): Command =>
    models
      .command(name, { isDefault: name === "list" })
      .description(description)
      .argument("<DIR>", "The folder that was the run's --out.")
      .option("--json", "Print JSON.");

  subcommand("list", "List the versions, newest first (the default)")
    .allowExcessArguments()
    .action(async (out: string, { json }: ModelsFlags, command: Command) => {
      // A misspelt subcommand lands here, since this one is the default.
      if (command.args.length > 1) command.error("error: give one folder, or first one of: list, promote, rollback");
      const versions = await listModels(out);
      if (json) printJson(versions);
      else print(listing(versions));
    });
  subcommand("promote", "Make a version the current one")
    .argument("<VERSION>", "Such as v3.")
    .option("--force", "Promote it even if a gate refused it.")
    .action(async (out: string, version: string, flags: ModelsFlags) =>
      announce(await promoteModel(out, version, flags), flags),
    );
  subcommand("rollback", "Go back to the version that was current before").action(
    async (out: string, flags: ModelsFlags) => announce(await rollBackModel(out), flags),
  );
}

function listing(versions: ModelVersion[]): string[] {
  const rows = versions.map(({ version, status, created, run, pipeline, metrics, gates }) => {
    const headline = pipelines.find(({ name }) => name === pipeline)?.describeVersion?.(metrics) ?? "";
    const failed = gates.flatMap(({ name, passed }) => (passed ? [] : name));
    return [version, status, formatTime(created), run, headline, failed.join(", ")];
  });
  return alignColumns([["Version", "Status", "Created", "Run", "Result", "Failed gates"], ...rows], 6);
}

function announce(promotion: Promotion, { json }: ModelsFlags): void {
  const { current, previous } = promotion;
  if (json) printJson(promotion);
  else if (current === previous) print([`${current} is current already.`]);
  else print([`${current} is now current${previous ? `, in place of ${previous}` : ""}.`]);
}
