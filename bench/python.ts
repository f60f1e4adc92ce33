/** The peers' interpreters. Each is made from conda-forge on first use, and kept in the temporary folder. */
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

function condaPrefix(name: string, packages: string[]): string {
  const prefix = join(tmpdir(), `trainyard-python-${name}`);
  const finished = join(prefix, ".finished");
  if (!existsSync(finished)) {
    execFileSync("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", ...packages]);
    writeFileSync(finished, "");
  }
  return prefix;
}

export function condaPython(name: string, packages: string[]): string {
  return join(condaPrefix(name, packages), "bin", "python");
}

/** Beam with TensorFlow, and the environment to run it in. */
export function beamPython(): { python: string; env: Record<string, string> } {
  const python = condaPython("beam", ["apache-beam", "tensorflow-cpu"]);
  // DeepVariant's script crashes in the protobuf that TensorFlow asks for, so a newer one goes ahead of it.
  const newer = condaPrefix("protobuf", ["python=3.11", "protobuf=5.28.3"]);
  const ahead = join(newer, "ahead");
  if (!existsSync(ahead)) {
    cpSync(join(newer, "lib/python3.11/site-packages/google"), join(ahead, "google"), { recursive: true });
  }
  return { python, env: { PYTHONPATH: ahead, NO_GCE_CHECK: "true", TF_CPP_MIN_LOG_LEVEL: "3" } };
}
