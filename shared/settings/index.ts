import type { Site } from "./site.js";
import type { StackSettings } from "./stack.js";

/** What differs between installations. None of it may change a run's result. */
export interface Settings {
  /** Run records, downloaded backbones and finished training jobs. */
  state: string;
  /** Work in progress and caches, which expire. */
  scratch: string;
  /** How many tasks can run at once. */
  workers: number;
  /** Undefined on one machine. */
  stack?: StackSettings;
  /** On one machine, while the dev server stands in for a stack's triggers. */
  site?: Site;
}

const DAY_MS = 86_400_000;

/** Scratch objects are removed once they are this old. */
export const SCRATCH_LIFETIME_MS = 14 * DAY_MS;

/** A run builds only on scratch younger than this, so that nothing expires under it. */
export const SCRATCH_TRUSTED_MS = 7 * DAY_MS;
