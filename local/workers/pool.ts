import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { endWithThisProcess } from "../../shared/lifeline/index.js";
import type { FromWorker, Job, JobResult, Notice } from "./protocol.js";

export interface PoolOptions {
  /** The built script that each worker runs, and its arguments. */
  script: string;
  args: string[];
  size: number;
  /** Hears from the jobs that are submitted to the pool itself. */
  onNotice(notice: Notice): void;
}

/** A pool, or one run's share of it. */
export interface Workers {
  /** Never rejects, and never settles after `close`. */
  submit(job: Job): Promise<JobResult>;
  /** Starts workers ahead of their jobs, until there are `count`. */
  warm(count: number): void;
  /** Ends the jobs at once. Whatever they were writing appears whole or not at all. */
  close(): Promise<void>;
}

interface Client {
  queue: Queued[];
  onNotice(notice: Notice): void;
}

interface Queued {
  job: Job;
  client: Client;
  settle(result: JobResult): void;
}

/**
 * Child processes that take jobs from their clients in turn, started as they are needed. They are processes and not
 * threads because ending a thread inside an ONNX Runtime or DuckDB call brings down the whole program.
 */
export class WorkerPool implements Workers {
  private readonly own: Client;
  /** In the order of their next turns. */
  private readonly clients = new Set<Client>();
  private readonly workers = new Map<ChildProcess, Queued | undefined>();
  private closed = false;

  constructor(private readonly options: PoolOptions) {
    this.own = { queue: [], onNotice: options.onNotice };
    this.clients.add(this.own);
  }

  submit(job: Job): Promise<JobResult> {
    return this.enqueue(job, this.own);
  }

  warm(count: number): void {
    while (!this.closed && this.workers.size < Math.min(count, this.options.size)) {
      this.workers.set(this.spawn(), undefined);
    }
  }

  close(): Promise<void> {
    this.closed = true;
    return this.end(() => true);
  }

  /** Closing a share ends only its own jobs. Closing the last frees the workers too, with the users' code in them. */
  share(onNotice: Client["onNotice"]): Workers {
    const client: Client = { queue: [], onNotice };
    this.clients.add(client);
    return {
      submit: (job) => this.enqueue(job, client),
      warm: (count) => this.warm(count),
      close: async () => {
        this.clients.delete(client);
        await this.end((current) => (current ? current.client === client : this.clients.size === 1));
        this.dispatch();
      },
    };
  }

  private enqueue(job: Job, client: Client): Promise<JobResult> {
    return new Promise((settle) => {
      client.queue.push({ job, client, settle });
      this.dispatch();
    });
  }

  private async end(isChosen: (current: Queued | undefined) => boolean): Promise<void> {
    const chosen = [...this.workers].flatMap(([worker, current]) => (isChosen(current) ? worker : []));
    for (const worker of chosen) this.workers.delete(worker);
    await Promise.allSettled(chosen.map((worker) => worker.kill("SIGKILL") && once(worker, "exit")));
  }

  private dispatch(): void {
    while (!this.closed) {
      const client = [...this.clients].find(({ queue }) => queue.length > 0);
      const idle = [...this.workers].find(([, current]) => !current)?.[0];
      const next = (idle || this.workers.size < this.options.size) && client?.queue.shift();
      if (!next) return;
      this.clients.delete(next.client);
      this.clients.add(next.client);
      const worker = idle ?? this.spawn();
      this.workers.set(worker, next);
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
    endWithThisProcess(worker);
    let lastWords = "";
    worker.stderr?.on("data", (chunk: Buffer) => {
      lastWords = (lastWords + chunk.toString()).slice(-2000);
    });
    worker.on("message", (message: FromWorker) => {
      const current = this.workers.get(worker);
      if (!current) return;
      if (message.type !== "result") return current.client.onNotice(message);
      current.settle(message.result);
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
