/** How the built workflows are found, and how they name functions when they run on one machine. */
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { fromPrecompiled, type Workflow } from "./runner/index.js";

const URL_PREFIX = "https://";
// A reserved domain: these calls go to our own dispatcher, and never to the network.
const URL_SUFFIX = ".trainyard.invalid";

export function builtWorkflow(name: string): Workflow {
  const stem = fileURLToPath(new URL(`../workflows/${name}.workflows`, import.meta.url));
  return fromPrecompiled(readFileSync(`${stem}.json`, "utf8"), `${stem}.yaml`);
}

export function workflowEnvironment(workflow: string, executionId: string): Record<string, string> {
  return {
    GOOGLE_CLOUD_WORKFLOW_ID: workflow,
    GOOGLE_CLOUD_WORKFLOW_EXECUTION_ID: executionId,
    FUNCTION_URL_PREFIX: URL_PREFIX,
    FUNCTION_URL_SUFFIX: URL_SUFFIX,
  };
}

export function functionNameIn(url: string): string {
  return url.slice(URL_PREFIX.length, -URL_SUFFIX.length);
}
