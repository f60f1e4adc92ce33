/** What an installation is made of. */
import { readFileSync } from "node:fs";
import { loadWorkflow, type Workflow } from "../../local/runner/index.js";
import type { Pipeline } from "../../shared/define/pipeline.js";
import type { Settings } from "../../shared/settings/index.js";
import { type StackSettings, stackSettings } from "../../shared/settings/stack.js";
import type { MemoryObjects } from "./memory-objects.js";

export interface Setup {
  pipelines: readonly Pipeline[];
  /** Workflows that the build does not make, by name. */
  workflows?: Record<string, Workflow>;
  /** What each web address serves: bytes, or a status. Any other gives 404. */
  web?: Record<string, Uint8Array | number>;
  /** Makes it a deployed stack, with gs://inbox and gs://output in place of /source and /output. */
  stack?: Partial<StackSettings>;
  store?: typeof MemoryObjects;
}

export function settingsOf({ pipelines, stack: choices }: Setup): Settings {
  if (!choices) return { state: "/state", scratch: "/scratch", workers: 1 };
  const stack = stackSettings.parse({
    project: "simulated",
    region: "us-central1",
    pipelines: pipelines.map(({ name }) => name),
    buckets: { inbox: "inbox", state: "state", scratch: "scratch", output: "output" },
    dataset: "scratch",
    ...choices,
  });
  return { state: "gs://state", scratch: "gs://scratch", workers: 1, stack };
}

export const builtWorkflowText = (name: string): string =>
  readFileSync(new URL(`../../dist/workflows/${name}.workflows.yaml`, import.meta.url), "utf8");

const loadedWorkflows = new Map<string, Workflow>();

export function loadedWorkflow(name: string): Workflow {
  const loaded = loadedWorkflows.get(name) ?? loadWorkflow(builtWorkflowText(name), name);
  loadedWorkflows.set(name, loaded);
  return loaded;
}
