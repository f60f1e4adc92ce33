/** What a run has made, and where the commit is to put it. */
import { z } from "zod";
import type { Outcome } from "../define/pipeline.js";
import { join } from "../locations/index.js";
import { StoredFormat } from "../stored/index.js";
import { fileFacts, innerPath, listedFile, manifest } from "./manifest.js";
import type { Run } from "./run.js";

const plannedFile = listedFile.extend({ from: z.string() });
export type PlannedFile = z.infer<typeof plannedFile>;

const commitPlan = manifest.omit({ run: true, token: true }).extend({
  files: z.array(plannedFile),
  elsewhere: z.array(fileFacts.extend({ from: z.string(), to: z.string() })).optional(),
  /** Paths that must go unless the result has them, even if no manifest lists them. */
  replaces: z.array(innerPath).optional(),
});
export type CommitPlan = z.infer<typeof commitPlan>;

export const commitPlans = new StoredFormat("commit plan", 1, commitPlan);

export function planLocation(scratch: string): string {
  return join(scratch, "commit.json");
}

export function sourcesOf(plan: CommitPlan | undefined): string[] {
  return [...(plan?.files ?? []), ...(plan?.elsewhere ?? [])].map(({ from }) => from);
}

/** A pipeline's last step says here what the run has made. */
export async function planCommit(run: Run, plan: CommitPlan): Promise<void> {
  await commitPlans.create(run.context.objects, planLocation(run.scratch), plan);
}

export async function plannedOutcome(run: Run): Promise<Outcome> {
  return (await commitPlans.read(run.context.objects, planLocation(run.scratch))).outcome;
}
