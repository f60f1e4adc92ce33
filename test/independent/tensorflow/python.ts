import { execFileSync } from "node:child_process";

/** Runs a script in the interpreter that `run` chose, and parses the JSON that it prints. */
export function runTensorFlow(script: string, ...args: string[]): unknown {
  const python = process.env.TRAINYARD_TENSORFLOW_PYTHON;
  if (!python) throw new Error("Start these tests with test/independent/tensorflow/run.");
  const env = { ...process.env, NO_GCE_CHECK: "true", TF_CPP_MIN_LOG_LEVEL: "3" };
  return JSON.parse(execFileSync(python, [script, ...args], { env, encoding: "utf8", maxBuffer: 2 ** 28 }));
}
