import type { StackSettings } from "./stack.js";

/** What triggers need to know of their home: a deployed stack, or the dev server on one machine. */
export interface Site extends Pick<StackSettings, "quietSeconds" | "presets"> {
  /** Where uploads arrive, and where a request's relative inputs start. */
  inbox: string;
  /** Holds a folder for each pipeline's results, and `rejected/`. */
  output: string;
  /** Set in the cloud, where a request may name only what the stack lists. */
  stack?: StackSettings;
}

export function siteOfStack(stack: StackSettings): Site {
  const { buckets, quietSeconds, presets } = stack;
  return { inbox: `gs://${buckets.inbox}`, output: `gs://${buckets.output}`, quietSeconds, presets, stack };
}

/** Undefined for a run from the command line, which no trigger started. */
export function findSite({ stack, site }: { stack?: StackSettings; site?: Site }): Site | undefined {
  return stack ? siteOfStack(stack) : site;
}
