/**
 * One execution at a time holds a destination, from its claim to its end. So two runs never mix their files, and a gate
 * compares against a current version that cannot change under it. An interrupted run leaves its lease behind: finding
 * it there is how the next execution knows that nobody has touched the destination since.
 */
import { z } from "zod";
import type { Context } from "../define/functions.js";
import { ABSENT, type Objects } from "../ports/objects.js";
import type { Settings } from "../settings/index.js";
import { StoredFormat, unlessOvertaken, type Versioned } from "../stored/index.js";
import { hiddenRecord } from "./manifest.js";
import { placeOf, type RunRecord, runPaths, superseded } from "./record.js";

const lease = z.object({
  run: z.string(),
  execution: z.string(),
  /** The ended execution that this one took over from. */
  predecessor: z.string().optional(),
  /** Those that held it for the same run before that one, latest first. One may have ended before it took the run over. */
  earlier: z.array(z.string()).optional(),
  /** Set when another run broke off here, and may have published a version that the manifest does not know of. */
  disturbed: z.boolean().optional(),
});
export type Lease = z.infer<typeof lease>;

export const leases = new StoredFormat("lease", 1, lease);

const HOLDERS_KEPT = 10;

/** No other run has touched the destination since any of these held it. */
export function formerHolders({ predecessor, earlier = [] }: Lease): string[] {
  return predecessor ? [predecessor, ...earlier] : [];
}

/** A run with no destination holds its own state folder instead. */
export function leaseLocation(settings: Settings, run: Pick<RunRecord, "id" | "destination" | "part">): string {
  return hiddenRecord(placeOf(run) ?? { folder: runPaths(settings, run.id).folder }, "lease");
}

/** Takes the lease unless a live execution has it. Returns it as it then stands, or nothing if it is no longer as `found`. */
export async function takeLease(
  uri: string,
  found: Versioned<Lease> | undefined,
  wanted: Lease,
  { objects, executions }: Context<"executions">,
): Promise<Lease | undefined> {
  const holder = found?.value.execution;
  if (found && holder && (holder === wanted.execution || (await executions.state(holder)) === "active")) {
    return found.value;
  }
  const disturbed = found && (found.value.disturbed || found.value.run !== wanted.run);
  const earlier = found?.value.run === wanted.run ? formerHolders(found.value).slice(0, HOLDERS_KEPT) : undefined;
  const next = { ...wanted, predecessor: holder, earlier, disturbed };
  const ifGeneration = found?.generation ?? ABSENT;
  return (await unlessOvertaken(leases.write(objects, uri, next, { ifGeneration }))) ? next : undefined;
}

export async function releaseLease(objects: Objects, uri: string, execution: string): Promise<void> {
  const found = await leases.findVersioned(objects, uri);
  if (found?.value.execution !== execution) return;
  await unlessOvertaken(objects.delete(uri, { ifGeneration: found.generation }));
}

export async function mustHoldLease(record: RunRecord, { objects, settings }: Context): Promise<void> {
  const found = await leases.find(objects, leaseLocation(settings, record));
  if (found?.execution !== record.execution) throw superseded(record.id);
}
