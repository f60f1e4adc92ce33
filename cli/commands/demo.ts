import { execFileSync } from "node:child_process";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { resolve, sep } from "node:path";
import type { Command } from "commander";
import { pipelines, prepareDemo } from "../../local/index.js";
import { findPipeline } from "../../shared/define/requests.js";
import { InputError } from "../../shared/errors/index.js";
import { hasScheme } from "../../shared/locations/index.js";
import { shellWord } from "../../shared/summary/index.js";
import { type CommonFlags, withExamples, withRunFlags } from "../flags.js";
import { followRun } from "../follow-run.js";
import { nearby, print, say } from "../output.js";

const FOLDER = "trainyard-demo";
const MARK = ".trainyard-demo";

/** Each demo has a folder of its own, so that no two publish their models to one place. */
const folderFor = (name: string): string => (name === "images" ? FOLDER : `${FOLDER}/${name}`);

export function addDemoCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("demo")
    .description("Run a pipeline on generated data")
    .argument("[PIPELINE]", `One of: ${pipelines.map(({ name }) => name).join(", ")}.`, "images")
    .option(
      "--out <DIR>",
      "A new folder for the generated data and the results. (default: trainyard-demo/PIPELINE, or for images trainyard-demo)",
    )
    .option("--tiny", "Generate only enough data for a run.");
  withExamples(withRunFlags(command), ["trainyard demo", "trainyard demo images --out scratch"]).action(
    async (name: string, { out = folderFor(name), tiny, ...flags }: CommonFlags & { out?: string; tiny?: boolean }) => {
      findPipeline(pipelines, name);
      await claimFolder(out);
      const { request, next } = await prepareDemo(name, out, tiny ? "tiny" : undefined);
      say(`Generated sample data in ${out}`);
      const { status } = await followRun(request, { ...flags, signal, mayAsk: false });
      if (flags.json || status !== "succeeded") return;
      const args = next.command.map(nearby);
      print(["", `${next.title}:`, `$ ${next.program ?? "trainyard"} ${args.map(shellWord).join(" ")}`]);
      if (next.program) execFileSync(process.execPath, args, { stdio: "inherit" });
      else await program.parseAsync(args, { from: "user" });
    },
  );
}

/** A demo writes to such names as photos and results, so in a folder of the user's it would mix with their own. */
async function claimFolder(out: string): Promise<void> {
  if (hasScheme(out) || `${resolve(out)}${sep}`.startsWith(`${resolve(FOLDER)}${sep}`)) return;
  const names = await readdir(resolve(out)).catch((): string[] => []);
  if (!names.includes(MARK) && names.some((name) => !name.startsWith("."))) {
    throw new InputError("files-in-the-way", `${resolve(out)} has files that no demo wrote`, {
      fix: "Give --out a new or empty folder. Nothing was written.",
    });
  }
  // If it cannot be written, the demo's first file will say why.
  await mkdir(resolve(out), { recursive: true })
    .then(() => writeFile(resolve(out, MARK), ""))
    .catch(() => {});
}
