import { setImmediate } from "node:timers/promises";

export type RuntimeName = "onnxruntime-node" | "onnxruntime-web";

export interface Tensor {
  dims: readonly number[];
  /** A Float32Array on the way in; on the way out, whatever the graph makes. */
  data: unknown;
}

export interface Session {
  run(inputs: Record<string, { dims: readonly number[]; data: Float32Array }>): Promise<Record<string, Tensor>>;
  close(): Promise<void>;
}

type Library = Pick<typeof import("#onnxruntime-web"), "env" | "InferenceSession" | "Tensor">;
interface Runtime {
  name: RuntimeName;
  library: Library;
}

/** Failures reach us as exceptions, so the runtime's own log would only repeat them on standard error. */
const FATAL_ONLY = 4;

let fastest: Promise<Runtime> | undefined;
let web: Promise<Runtime> | undefined;

/** onnxruntime-node when it is installed and loads, unless TRAINYARD_ONNX_RUNTIME=web. */
export async function runtimeName(): Promise<RuntimeName> {
  return (await chooseRuntime()).name;
}

/** `threads` counts on onnxruntime-node only: WebAssembly's threads are set once for a whole process. */
export async function openSession(model: Uint8Array, { threads = 1 }: { threads?: number } = {}): Promise<Session> {
  const { name, library } = await chooseRuntime();
  const session = await library.InferenceSession.create(model, {
    intraOpNumThreads: name === "onnxruntime-node" ? threads : 1,
    interOpNumThreads: 1,
    logSeverityLevel: FATAL_ONLY,
  });
  let closed: Promise<void> | undefined;
  return {
    async run(inputs) {
      // The WebAssembly build never leaves the microtask queue, so a loop of runs would starve timers and signals.
      if (name === "onnxruntime-web") await setImmediate();
      const feeds = Object.entries(inputs).map(([key, { data, dims }]) => [key, new library.Tensor(data, dims)]);
      return session.run(Object.fromEntries(feeds), { logSeverityLevel: FATAL_ONLY });
    },
    close() {
      closed ??= session.release();
      return closed;
    },
  };
}

/** The values of an output that the graph is known to make as float32. */
export function floatsOf(tensor: Tensor | undefined): Float32Array {
  if (tensor?.data instanceof Float32Array) return tensor.data;
  throw new TypeError("Expected a float32 tensor");
}

function chooseRuntime(): Promise<Runtime> {
  if (process.env.TRAINYARD_ONNX_RUNTIME === "web") return webRuntime();
  fastest ??= loadNative().catch(webRuntime);
  return fastest;
}

function webRuntime(): Promise<Runtime> {
  web ??= loadWeb();
  return web;
}

async function loadNative(): Promise<Runtime> {
  process.env.ORT_DISABLE_TELEMETRY = "1";
  // The two packages bring their own, nearly identical, copies of one set of types.
  const library = (await import("onnxruntime-node")) as unknown as Library;
  library.env.logLevel = "fatal";
  return { name: "onnxruntime-node", library };
}

async function loadWeb(): Promise<Runtime> {
  const library = await import("#onnxruntime-web");
  library.env.logLevel = "fatal";
  library.env.wasm.numThreads = 1;
  return { name: "onnxruntime-web", library };
}
