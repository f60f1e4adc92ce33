/** The ends of a commit's journal. It goes only after everything that a stalled attempt under it could still move. */
import type { Context } from "../../../shared/define/functions.js";
import type { OutputPlace } from "../../../shared/define/pipeline.js";
import { join, parent, within } from "../../../shared/locations/index.js";
import { type CommitPlan, commitPlans, planLocation, sourcesOf } from "../../../shared/runs/commit.js";
import { mustHoldLease } from "../../../shared/runs/lease.js";
import { type Journal, journalLocation, journals, manifestLocation, manifests } from "../../../shared/runs/manifest.js";
import type { Run } from "../../../shared/runs/run.js";
import { unlessOvertaken, type Versioned } from "../../../shared/stored/index.js";
import { deleteFound, findObjects } from "./files.js";

/** Takes away what an abandoned commit had yet to move in, apart from the files that `plan` needs too. */
export async function revoke({ record, context }: Run, journal: Journal, plan: CommitPlan): Promise<void> {
  const needed = new Set(sourcesOf(plan));
  const unwanted = (await sourcesUnder(context, journal)).filter((from) => !needed.has(from));
  if (unwanted.length === 0) return;
  const found = await findObjects(context.objects, unwanted);
  await mustHoldLease(record, context);
  await deleteFound(context.objects, found);
}

/** A journal that this execution wrote too late lists nothing that the manifest does not account for. */
export async function withdrawJournal({ ref, context }: Run, place: OutputPlace): Promise<void> {
  const journal = await journals.findVersioned(context.objects, journalLocation(place));
  if (journal?.value.execution !== ref.execution) return;
  const manifest = await manifests.find(context.objects, manifestLocation(place));
  if (manifest) await removeJournal(context, place, journal, manifest.token);
}

/** For a result that is reused: its commit may have stopped between the manifest and the journal's removal. */
export async function removeSpentJournal(context: Context, place: OutputPlace): Promise<void> {
  const journal = await journals.findVersioned(context.objects, journalLocation(place));
  if (journal && journal.value.token === (await manifests.find(context.objects, manifestLocation(place)))?.token) {
    await removeJournal(context, place, journal, journal.value.token);
  }
}

/**
 * `committed` is the token of the manifest that is in place. If that is the journal's, any source left in its epoch's
 * scratch is one that a stalled step has written again. Otherwise the epoch may yet be resumed, and keeps its files.
 */
export async function removeJournal(
  context: Context,
  place: OutputPlace,
  { value, generation }: Versioned<Journal>,
  committed: string,
): Promise<void> {
  const { objects } = context;
  const isSpent = (from: string): boolean =>
    value.token === committed ? within(parent(value.staged), from) !== undefined : from === value.staged;
  await deleteFound(objects, await findObjects(objects, (await sourcesUnder(context, value)).filter(isSpent)));
  await unlessOvertaken(objects.delete(journalLocation(place), { ifGeneration: generation }));
}

/** A journal may come from another installation, and is no authority for deleting anything outside our scratch. */
async function sourcesUnder({ objects, settings }: Context, { staged }: Journal): Promise<string[]> {
  const isScratch = (uri: string): boolean => uri === join(uri) && within(settings.scratch, uri) !== undefined;
  if (!isScratch(staged)) return [];
  return [staged, ...sourcesOf(await commitPlans.find(objects, planLocation(parent(staged)))).filter(isScratch)];
}
