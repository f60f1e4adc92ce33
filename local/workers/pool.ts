import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { FromWorker, Job, JobResult, Notice } from "./protocol.js";

export interface PoolOptions {
  /** The built script that each worker runs, and its arguments. */
  script: string;
  args: string[];
  size: number;
  onNotice(notice: Notice): void;
}

interface Queued {
  job: Job;
  settle(result: JobResult): void;
}

/**
 * Child processes that take jobs from one queue, started as they are needed. They are processes and not threads
 * because ending a thread inside an ONNX Runtime or DuckDB call brings down the whole program.
 */
export class WorkerPool {
  private readonly queue: Queued[] = [];
  private readonly workers = new Map<ChildProcess, Queued | undefined>();
  private closed = false;

  constructor(private readonly options: PoolOptions) {}

  /** Never rejects, and never settles once the pool has closed. */
  submit(job: Job): Promise<JobResult> {
    return new Promise((settle) => {
      this.queue.push({ job, settle });
      this.dispatch();
    });
  }

  /** Starts workers ahead of their jobs, until there are `count`. */
  warm(count: number): void {
    while (!this.closed && this.workers.size < Math.min(count, this.options.size)) {
      this.workers.set(this.spawn(), undefined);
    }
  }

  /** Ends every worker at once. Whatever they were writing appears whole or not at all. */
  async close(): Promise<void> {
    this.closed = true;
    const ended = [...this.workers.keys()].map((worker) => worker.kill("SIGKILL") && once(worker, "exit"));
    await Promise.allSettled(ended);
  }

  private dispatch(): void {
    for (let next = this.queue[0]; next && !this.closed; next = this.queue[0]) {
      const idle = [...this.workers].find(([, current]) => !current)?.[0];
      if (!idle && this.workers.size >= this.options.size) return;
      const worker = idle ?? this.spawn();
      this.workers.set(worker, this.queue.shift());
      // A send that fails means that the worker has gone, which its "close" event reports.
      worker.send?.(next.job, () => {});
    }
  }

  private spawn(): ChildProcess {
    const worker = fork(this.options.script, this.options.args, {
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      execArgv: [],
      // glibc keeps freed memory in an arena for each thread, which image decoding would soon fill.
      env: { MALLOC_ARENA_MAX: "2", ...process.env },
    });
    let lastWords = "";
    worker.stderr?.on("data", (chunk: Buffer) => {
      lastWords = (lastWords + chunk.toString()).slice(-2000);
    });
    worker.on("message", (message: FromWorker) => {
      if (this.closed) return;
      if (message.type !== "result") return this.options.onNotice(message);
      this.workers.get(worker)?.settle(message.result);
      this.workers.set(worker, undefined);
      this.dispatch();
    });
    worker.on("error", (error) => this.bury(worker, error.message));
    worker.on("close", (code, signal) => this.bury(worker, `${signal ?? `exit status ${code}`} ${lastWords}`.trim()));
    return worker;
  }

  private bury(worker: ChildProcess, cause: string): void {
    const current = this.workers.get(worker);
    this.workers.delete(worker);
    if (this.closed) return;
    current?.settle({
      of: "crash",
      error: {
        kind: "transient",
        code: "worker-died",
        message: `A worker process died during ${current.job.name}: ${cause}`,
        fix: "If the machine ran out of memory, run the same command again with fewer --workers.",
      },
    });
    this.dispatch();
  }
}
