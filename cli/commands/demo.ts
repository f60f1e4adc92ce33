import { execFileSync } from "node:child_process";
import type { Command } from "commander";
import { pipelines, prepareDemo } from "../../local/index.js";
import { type CommonFlags, withExamples, withRunFlags } from "../flags.js";
import { followRun } from "../follow-run.js";
import { nearby, print, say } from "../output.js";

/** An argument as a shell needs it. */
const quoted = (arg: string): string => (/^[\w@%+=:,./-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`);

export function addDemoCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("demo")
    .description("Run a pipeline on generated data")
    .argument("[PIPELINE]", `One of: ${pipelines.map(({ name }) => name).join(", ")}.`, "images")
    .option("--out <DIR>", "The folder for the generated data and the results.", "trainyard-demo");
  withExamples(withRunFlags(command), ["trainyard demo", "trainyard demo images --out scratch"]).action(
    async (name: string, { out, ...flags }: CommonFlags & { out: string }) => {
      const { request, next } = await prepareDemo(name, out);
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
