import { execFileSync } from "node:child_process";
import type { Command } from "commander";
import { pipelines, prepareDemo } from "../../local/index.js";
import { type CommonFlags, withExamples, withRunFlags } from "../flags.js";
import { followRun } from "../follow-run.js";
import { nearby, print, say } from "../output.js";

/** An argument as a shell needs it. */
const quoted = (arg: string): string => (/^[\w@%+=:,./-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`);

/** Each demo has a folder of its own, so that no two publish their models to one place. */
const folderFor = (name: string): string => (name === "images" ? "trainyard-demo" : `trainyard-demo/${name}`);

export function addDemoCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("demo")
    .description("Run a pipeline on generated data")
    .argument("[PIPELINE]", `One of: ${pipelines.map(({ name }) => name).join(", ")}.`, "images")
    .option(
      "--out <DIR>",
      "The folder for the generated data and the results. (default: trainyard-demo/PIPELINE, or for images trainyard-demo)",
    )
    .option("--tiny", "Generate only enough data for a run.");
  withExamples(withRunFlags(command), ["trainyard demo", "trainyard demo images --out scratch"]).action(
    async (name: string, { out = folderFor(name), tiny, ...flags }: CommonFlags & { out?: string; tiny?: boolean }) => {
      const { request, next } = await prepareDemo(name, out, tiny ? "tiny" : undefined);
      say(`Generated sample data in ${out}`);
      const { status } = await followRun(request, { ...flags, signal, mayAsk: false });
      if (flags.json || status !== "succeeded") return;
      const args = next.command.map(nearby);
      print(["", `${next.title}:`, `$ ${next.program ?? "trainyard"} ${args.map(quoted).join(" ")}`]);
      if (next.program) execFileSync(process.execPath, args, { stdio: "inherit" });
      else await program.parseAsync(args, { from: "user" });
    },
  );
}
