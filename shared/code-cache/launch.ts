import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { requireCached } from "./index.js";

/** Cached code can use neither `import.meta` nor `import()`, so the module that launches it lends it its own. */
export interface Launcher {
  url: string;
  load(name: string): Promise<unknown>;
}

interface Program {
  /** Says, once it is known, whether the program has done typical work, whose code is worth keeping. */
  warmed: Promise<boolean>;
}

/**
 * How much bytecode a function runs before V8 thinks of optimising it. Node 20 is so eager that a quarter of a short
 * run's processor time goes on code that is ready too late to be of use. Later versions do not have this flag.
 */
const DEFAULT_BUDGET = 67_584;
const PATIENT_BUDGET = 1_000_000;

/** Runs a bundled program. `use` is the command that it is started for. */
export async function launch(bundle: string, launcher: Launcher, use?: string): Promise<void> {
  const file = fileURLToPath(new URL(bundle, launcher.url));
  const { exports: start, save } = requireCached<(launcher: Launcher) => Program>(file, use);
  const { warmed } = start(launcher);
  // Stored code, Node's own too, is accepted only under the flags that it was stored with.
  optimiseAfter(PATIENT_BUDGET);
  if (!(await warmed)) return;
  optimiseAfter(DEFAULT_BUDGET);
  save();
  optimiseAfter(PATIENT_BUDGET);
}

function optimiseAfter(budget: number): void {
  if (process.versions.v8.startsWith("11.3.")) setFlagsFromString(`--interrupt-budget=${budget}`);
}
