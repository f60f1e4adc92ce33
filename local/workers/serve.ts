import type { Context, DeclaredFunction, Service } from "../../shared/define/functions.js";
import { serveEndpoint, serveStep } from "../../shared/define/serve.js";
import { toTrainyardError } from "../../shared/errors/index.js";
import type { FromWorker, Job, JobResult } from "./protocol.js";

interface Functions {
  get(name: string): DeclaredFunction | undefined | Promise<DeclaredFunction | undefined>;
}

type LocalContext = Omit<Context<Service>, "bus" | "log">;

/**
 * Makes this child process a worker: it does one job at a time for its parent, and ends when the parent does.
 * `onWorked` is called before each answer, since after one the worker may be killed at any moment.
 */
export function serveJobs(functions: Functions, local: LocalContext, onWorked = (): void => {}): void {
  const send = (message: FromWorker): void => void process.send?.(message, undefined, undefined, () => {});
  const context: Context<Service> = {
    ...local,
    bus: { publish: async (task, messages) => send({ type: "publish", task, messages }) },
    log: {
      write: (entry) => send({ type: "log", entry }),
      progress: (progress) => send({ type: "progress", progress }),
    },
  };

  async function perform({ name, body }: Job): Promise<JobResult> {
    try {
      const declared = await functions.get(name);
      if (!declared || declared.kind === "handler") throw new Error(`There is no function named ${name}`);
      if (declared.kind === "step") return { of: "step", reply: await serveStep(declared, body, context) };
      if (declared.kind === "endpoint") {
        // A job's body is the input itself: whoever took the HTTP call has read its method and path.
        return { of: "endpoint", reply: await serveEndpoint({ ...declared, inputOf: undefined }, body, context) };
      }
      return { of: "task", outcome: await declared.receive(body, context) };
    } catch (error) {
      return { of: "crash", error: toTrainyardError(error).toJSON() };
    }
  }

  // A normal exit would wait for native calls that are under way.
  const end = (): void => void process.kill(process.pid, "SIGKILL");
  process.on("disconnect", end);
  if (!process.connected) end();
  // Ctrl-C reaches the whole process group, but stopping is the parent's decision.
  process.on("SIGINT", () => {});
  process.on("message", async (job: Job) => send({ type: "result", result: await perform(job).finally(onWorked) }));
}
