import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { endWithThisProcess } from "../../../shared/lifeline/index.js";

const KEPT_CHARACTERS = 65_536;
/** How long a program has to tidy up after it is told to stop, and its children to let go of its output. */
const GRACE_MS = 3000;

/** Runs programs, with no shell, under one deadline and into one log. */
export class Transcript {
  private text = "";

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly deadline: AbortSignal,
  ) {}

  get lines(): string[] {
    return stripVTControlCharacters(this.text)
      .split(/[\r\n]+/)
      .filter((line) => line.trim() !== "");
  }

  /** Undefined if all went well, and otherwise how the program ended. */
  async run(program: string, args: readonly string[]): Promise<string | undefined> {
    if (this.deadline.aborted) return "was not started";
    const child = spawn(program, args, { env: this.env, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
    endWithThisProcess(child, "TERM");
    const outputs = [child.stdout, child.stderr];
    for (const output of outputs) {
      output.setEncoding("utf8").on("data", (text: string) => {
        this.text = (this.text + text).slice(-KEPT_CHARACTERS);
      });
    }
    const grace = (): Promise<void> => setTimeout(GRACE_MS, undefined, { ref: false });
    const stop = (): void => {
      child.kill("SIGTERM");
      void grace().then(() => child.kill("SIGKILL"));
    };
    this.deadline.addEventListener("abort", stop);
    const closed = new Promise((resolve) => child.on("close", resolve));
    try {
      const [status, signal] = await once(child, "exit");
      await Promise.race([closed, grace()]);
      if (status === 0) return undefined;
      return signal ? `was ended by ${signal}` : `exited with status ${status}`;
    } catch (error) {
      return `could not be started (${error})`;
    } finally {
      this.deadline.removeEventListener("abort", stop);
      for (const output of outputs) output.destroy();
    }
  }
}
