import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { DevOptions } from "../../local/dev/index.js";
import type { Announcement, Overview } from "../../local/dev/views.js";
import { SETTINGS_FILE } from "../../shared/settings/schedules.js";
import { alignColumns } from "../../shared/text/index.js";
import { toNumber, withExamples } from "../flags.js";
import { nearby, print, say, sayError } from "../output.js";
import { formatTime } from "../progress/format.js";

export function addDevCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("dev")
    .description("Run the triggers and endpoints on this machine, with a page to watch them")
    .option("--port <N>", "The port, on 127.0.0.1. 0 takes any free one.", toNumber, 8470)
    .option("--inbox <DIR>", "The folder to watch. (default: trainyard-inbox)")
    .option("--output <DIR>", "The folder for results. (default: trainyard-output)")
    .option("--settings <FILE>", `The schedules and presets. (default: ${SETTINGS_FILE}, if there is one)`)
    .option("--quiet-seconds <N>", "How long a folder must go without a new file before its run starts.", toNumber)
    .option("--no-schedules", "Run a schedule only when asked to, on the page.")
    .option("--workers <N>", "How many worker processes all runs share. (default: one a core)", toNumber)
    .option("--open", "Open the page in a browser.")
    .option("--json", "Print a line of JSON when ready, and one for each event.");
  withExamples(command, ["trainyard dev --open", "trainyard dev --inbox incoming --port 9000"]).action(
    async ({ open, json, ...flags }: DevOptions & { open?: boolean; json?: boolean }) => {
      const { startDev } = await import("../../local/dev/index.js");
      const printLine = (value: unknown): void => void process.stdout.write(`${JSON.stringify(value)}\n`);
      const onEvent = json ? printLine : (event: Announcement): void => say(describe(event));
      const server = await startDev({ ...flags, onEvent, onProblem: sayError });
      const { url } = server;
      if (json) printLine({ event: "ready", url, ...server.overview() });
      else print(...welcome(url, server.overview()));
      if (open) openBrowser(url);
      if (!signal.aborted) await once(signal, "abort");
      await server.close();
      if (!json) say("Stopped. Unfinished runs go on when the server next starts.");
    },
  );
}

function welcome(url: string, { inbox, output, endpoints, schedules, settings }: Overview): string[][] {
  const rows = [
    ["Inbox", nearby(inbox)],
    ["Output", nearby(output)],
    ["Messages", `POST ${url}/v1/projects/local/topics/trainyard-requests:publish`],
    ...endpoints.map(({ name }, at) => [at === 0 ? "Endpoints" : "", `POST ${url}/${name}`]),
    ["JSON", `${url}/api/runs`],
    ...schedules.map(({ name, cron, timeZone, next }, at) => [
      at === 0 ? "Schedules" : "",
      `${name}: ${cron} (${timeZone}), ${next ? `next at ${formatTime(next)} here` : "off"}`,
    ]),
  ];
  const isInline = existsSync("Pulumi.yaml") && !existsSync(settings.file);
  return [
    [`Trainyard is ready at ${url}`],
    alignColumns(rows, 2).map((row) => `  ${row}`),
    isInline
      ? [`To use this project's schedules and presets here, move them to ${SETTINGS_FILE}: see docs/dev.md.`]
      : [],
    ["Drop photos in the inbox at images/NAME/LABEL/, or start an example on the page. Ctrl-C stops the server."],
  ];
}

function describe({ time, event, pipeline, run, origin, reused, error }: Announcement): string {
  const subject = [pipeline, run, origin && `(${nearby(origin)})`].filter(Boolean).join(" ");
  const line = `${new Date(time).toTimeString().slice(0, 8)}  ${event.padEnd(8)}  ${subject}`;
  if (error) return `${line}\n${error.message}\nFix: ${error.fix}`.replaceAll("\n", `\n${" ".repeat(10)}`);
  return reused ? `${line}: nothing had changed` : line;
}

function openBrowser(url: string): void {
  const opener =
    (process.platform === "darwin" && "open") || (process.platform === "win32" && "explorer") || "xdg-open";
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => say(`No browser could be opened. Go to ${url}`))
    .unref();
}
