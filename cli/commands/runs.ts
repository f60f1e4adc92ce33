import type { Command } from "commander";
import {
  cancelCloudRun,
  getCloudRun,
  getRun,
  InputError,
  listCloudRuns,
  listRuns,
  type RunDetails,
  type RunSummary,
} from "../../local/index.js";
import { alignColumns } from "../../shared/text/index.js";
import { STACK_FLAG, withExamples } from "../flags.js";
import { describeOutcome } from "../follow-run.js";
import { nearby, print, printJson } from "../output.js";
import { formatDuration, formatTime } from "../progress/format.js";

interface RunsFlags {
  json?: boolean;
  cloud?: boolean;
  stack?: string;
  cancel?: boolean;
}

export function addRunsCommand(program: Command): void {
  const command = program
    .command("runs")
    .description("List runs, or show or cancel one")
    .argument("[ID]", "A run's id, or the start of it.")
    .option("--cloud", "Use a deployed stack's runs, in place of this folder's.")
    .option(...STACK_FLAG)
    .option("--cancel", "End the cloud run that ID names.")
    .option("--json", "Print JSON.");
  withExamples(command, [
    "trainyard runs",
    "trainyard runs 3fa9 --json",
    "trainyard runs 3fa9 --cloud --cancel",
  ]).action(async (id: string | undefined, { json, cancel, stack, cloud = stack !== undefined }: RunsFlags) => {
    if (cancel) return cancelRun(id, { json, stack, cloud });
    const list = (): Promise<RunSummary[]> => (cloud ? listCloudRuns({ stack }) : listRuns());
    const found = await (id === undefined ? list() : cloud ? getCloudRun(id, { stack }) : getRun(id));
    if (json) printJson(found);
    else if (Array.isArray(found)) print(listing(found));
    else print(...(await details(found)));
  });
}

async function cancelRun(id: string | undefined, { json, stack, cloud }: RunsFlags): Promise<void> {
  if (!id || !cloud) {
    throw new InputError("bad-request", "--cancel needs a run's id and --cloud", {
      fix: "To stop a local run, press Ctrl-C.",
    });
  }
  const run = await cancelCloudRun(id, { stack });
  if (json) printJson({ run, status: "cancelled" });
  else
    print([
      `Cancelled run ${run}. A training job that it began on Vertex AI goes on, and the same request picks it up.`,
    ]);
}

function took({ started, ended }: RunSummary): string {
  return ended ? formatDuration((Date.parse(ended) - Date.parse(started)) / 1000) : "";
}

function listing(runs: RunSummary[]): string[] {
  if (runs.length === 0) return ["There are no runs yet."];
  const rows = runs.map((one) => {
    const output = one.destination ? nearby(one.destination) : "(dry run)";
    return [one.run, one.pipeline, one.status, formatTime(one.started), took(one), output];
  });
  return alignColumns([["Run", "Pipeline", "Status", "Started", "Took", "Output"], ...rows], 6);
}

async function details(found: RunDetails): Promise<string[][]> {
  const { run, pipeline, status, started, log, request, error, outcome } = found;
  const facts = [
    ["Run", run],
    ["Status", status === "interrupted" ? "interrupted: the same command goes on from where it stopped" : status],
    ["Started", formatTime(started)],
    ...(found.ended ? [["Took", took(found)]] : []),
    ["Log", nearby(log)],
  ];
  return [
    alignColumns(facts, 2),
    Object.entries(request).map(([name, value]) => `${name}: ${JSON.stringify(value)}`),
    error ? [`Error: ${error.message}`, `Fix: ${error.fix}`] : [],
    ...(outcome ? await describeOutcome(pipeline, outcome) : []),
  ];
}
