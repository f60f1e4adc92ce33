import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Memory, Module } from "./engine.js";

/** An array stands for its address. */
export type Argument = number | ArrayBufferView;

export interface Team<Exports> {
  readonly threads: number;
  /**
   * Calls `name(from, to, thread, ...args)` for each `stride` of the range up to `count`, on whichever thread is free.
   * The cuts do not depend on the number of threads. One call at a time.
   */
  spread(name: keyof Exports & string, count: number, stride: number, args: readonly Argument[]): Promise<void>;
  close(): Promise<void>;
}

interface Job {
  name: string;
  count: number;
  stride: number;
  args: number[];
  /** How many strides have been taken. */
  taken: Int32Array;
}

/** Text, not a file, so that it is the same from the sources, the built package and a bundle. */
const HELPER = `
  const { parentPort, workerData: { module, memory, thread } } = require("node:worker_threads");
  const { exports: kernels } = new WebAssembly.Instance(module, { host: { memory } });
  parentPort.on("message", ({ name, count, stride, args, taken }) => {
    for (let from; (from = Atomics.add(taken, 0, 1) * stride) < count; ) {
      kernels[name](from, Math.min(count, from + stride), thread, ...args);
    }
    parentPort.postMessage(null);
  });`;

/** The calling thread works too. The others start when there is first a stride for them. */
export function startTeam<Exports>(exports: Exports, module: Module, memory: Memory, threads: number): Team<Exports> {
  const helpers: Worker[] = [];
  const work = async ({ name, count, stride, args, taken }: Job): Promise<void> => {
    const kernel = (exports as Record<string, unknown>)[name] as (...args: number[]) => void;
    const take = (): number => Atomics.add(taken, 0, 1) * stride;
    for (let from = take(); from < count; from = take()) kernel(from, Math.min(count, from + stride), 0, ...args);
  };
  const ask = async (helper: Worker, job: Job): Promise<void> => {
    helper.ref();
    helper.postMessage(job);
    await once(helper, "message");
    helper.unref();
  };
  return {
    threads,
    async spread(name, count, stride, args) {
      const wanted = Math.max(0, Math.min(threads, Math.ceil(count / stride)) - 1);
      while (helpers.length < wanted) {
        const workerData = { module, memory, thread: helpers.length + 1 };
        helpers.push(new Worker(HELPER, { eval: true, execArgv: [], workerData }));
      }
      const job = {
        name,
        count,
        stride,
        args: args.map((one) => (typeof one === "number" ? one : one.byteOffset)),
        taken: new Int32Array(new SharedArrayBuffer(4)),
      };
      // Even after a failure, nobody may still be writing when the caller goes on.
      const ends = await Promise.allSettled([...helpers.slice(0, wanted).map((one) => ask(one, job)), work(job)]);
      const failure = ends.find((end) => end.status === "rejected");
      if (!failure) return;
      await this.close();
      throw failure.reason;
    },
    async close() {
      await Promise.all(helpers.splice(0).map((helper) => helper.terminate()));
    },
  };
}
