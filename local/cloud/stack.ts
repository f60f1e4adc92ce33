import { PubSubBus } from "../../shared/gcp/pubsub/index.js";
import { CloudStorageObjects } from "../../shared/gcp/storage/index.js";
import { WorkflowExecutions } from "../../shared/gcp/workflows/index.js";
import type { Objects } from "../../shared/ports/objects.js";
import { settingsOf } from "../../shared/settings/buckets.js";
import type { Settings } from "../../shared/settings/index.js";
import type { StackSettings } from "../../shared/settings/stack.js";
import { signIn } from "./sign-in.js";
import { readStack } from "./stack-file.js";

export interface CloudOptions {
  /** The file that holds the stack's settings. By default `TRAINYARD_STACK`, or else `trainyard.stack.json`. */
  stack?: string;
}

/** A deployed stack, as its user reaches it. */
export interface Deployed {
  stack: StackSettings;
  settings: Settings;
  objects: Objects;
  bus: PubSubBus;
  executions: WorkflowExecutions;
}

export async function withStack<T>(options: CloudOptions, work: (deployed: Deployed) => Promise<T>): Promise<T> {
  const stack = await readStack(options.stack ?? (process.env.TRAINYARD_STACK || "trainyard.stack.json"));
  const connection = signIn(stack.project);
  const [bus, executions] = [new PubSubBus(connection, stack), new WorkflowExecutions(connection, stack)];
  try {
    return await work({
      stack,
      settings: settingsOf(stack),
      objects: new CloudStorageObjects(connection),
      bus,
      executions,
    });
  } finally {
    await Promise.allSettled([bus.close(), executions.close()]);
  }
}
