import type { DeclaredFunction } from "../../shared/define/functions.js";
import type { Pipeline } from "../../shared/define/pipeline.js";
import { InputError, PermanentError } from "../../shared/errors/index.js";
import { resourceName, type StackSettings, TOPICS } from "../../shared/settings/stack.js";
import type { Choices } from "./args.js";
import { MAX_SERVICE_NAME, PLUMBING_TOPICS } from "./names.js";

export const MAX_VARIABLE_BYTES = 32_768;
const MAX_MEMORY_MIB = 32_768;
/** How long each kind's caller waits: a workflow, any HTTP client, or a push subscription. */
const MAX_SECONDS = { step: 1800, endpoint: 3600, task: 600, handler: 600 };
const TAKEN_TOPICS: string[] = [...Object.values(TOPICS), ...Object.values(PLUMBING_TOPICS)];

export function checkLimits(settings: StackSettings, functions: readonly DeclaredFunction[]): void {
  if (Buffer.byteLength(JSON.stringify(settings)) > MAX_VARIABLE_BYTES) {
    throw new InputError("bad-stack", "The stack's settings pass the 32 KiB that an environment variable holds", {
      fix: "Use fewer presets, and put the rest in request files.",
    });
  }
  const own = [...Object.values(settings.buckets), settings.images?.bucket];
  const listed = [...settings.readBuckets, ...settings.writeBuckets, ...settings.publicBuckets].find((bucket) =>
    own.includes(bucket),
  );
  if (listed) {
    throw new InputError("bad-stack", `${listed} is one of the stack's own buckets`, {
      fix: "Take it out of readBuckets, writeBuckets and publicBuckets.",
    });
  }
  for (const declared of functions) {
    const service = resourceName(settings, declared.name);
    if (service.length > MAX_SERVICE_NAME) {
      throw new InputError("bad-stack", `${service} is over the ${MAX_SERVICE_NAME} characters that its URL allows`, {
        fix: "Give the stack a shorter name.",
      });
    }
    const problem = problemWith(declared);
    if (problem) {
      throw new PermanentError("bad-declaration", `${declared.name} ${problem}`, { fix: "Change its declaration." });
    }
  }
}

function problemWith({ kind, name, memoryMiB, timeoutSeconds }: DeclaredFunction): string | undefined {
  if (timeoutSeconds > MAX_SECONDS[kind]) return `runs longer than the ${MAX_SECONDS[kind]} s that a ${kind} may`;
  if (memoryMiB > MAX_MEMORY_MIB) return `needs more than the ${MAX_MEMORY_MIB} MiB that an instance can have`;
  if (TAKEN_TOPICS.includes(name)) return "has the name of one of the stack's topics";
  return undefined;
}

export function checkAssetFiles({ assetFiles }: Choices, pipelines: readonly Pipeline[]): void {
  const paths = pipelines.flatMap(({ assets }) => assets.map(({ path }) => path));
  const unknown = Object.keys(assetFiles).find((path) => !paths.includes(path));
  if (unknown === undefined) return;
  throw new InputError("bad-stack", `assetFiles: no pipeline has the asset ${unknown}`, {
    fix: `Name one of: ${paths.join(", ")}.`,
  });
}
