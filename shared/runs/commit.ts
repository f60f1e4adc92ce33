/**
 * Moving a run's results into its destination, in a way that can stop anywhere and be done again.
 *
 * A stalled attempt may still make one move long after it has lost the lease, and a move takes no precondition. So
 * everything arrives by a move, the manifest too, and the next commit removes whatever such a move could take.
 */
import { randomUUID } from "node:crypto";
import pMap from "p-map";
import { z } from "zod";
import type { Context } from "../define/functions.js";
import type { Outcome, OutputPlace } from "../define/pipeline.js";
import { hasCode } from "../errors/index.js";
import { join, parent, within } from "../locations/index.js";
import { ABSENT, notFound, type ObjectInfo, type Objects } from "../ports/objects.js";
import { StoredFormat, unlessMissing, unlessOvertaken, type Versioned } from "../stored/index.js";
import { mustHoldLease } from "./lease.js";
import {
  fileFacts,
  innerPath,
  type Journal,
  journalLocation,
  journals,
  listedFile,
  manifest,
  manifestLocation,
  manifests,
  neighboursPaths,
} from "./manifest.js";
import type { Run } from "./run.js";

const plannedFile = listedFile.extend({ from: z.string() });
export type PlannedFile = z.infer<typeof plannedFile>;

const move = fileFacts.extend({ from: z.string(), to: z.string() });
type Move = z.infer<typeof move>;

const commitPlan = manifest.omit({ run: true, token: true }).extend({
  files: z.array(plannedFile),
  elsewhere: z.array(move).optional(),
  /** Paths that must go unless the result has them, even if no manifest lists them. */
  replaces: z.array(innerPath).optional(),
});
export type CommitPlan = z.infer<typeof commitPlan>;

const plans = new StoredFormat("commit plan", 1, commitPlan);
const planLocation = (scratch: string): string => join(scratch, "commit.json");
const PARALLEL = { concurrency: 16 };

/** A pipeline's last step says here what the run has made. */
export async function planCommit(run: Run, plan: CommitPlan): Promise<void> {
  await plans.create(run.context.objects, planLocation(run.scratch), plan);
}

export async function plannedOutcome(run: Run): Promise<Outcome> {
  return (await plans.read(run.context.objects, planLocation(run.scratch))).outcome;
}

export async function commitRun(run: Run, place: OutputPlace): Promise<void> {
  try {
    while (!(await isCommitted(run, place))) await tryCommit(run, place);
  } catch (error) {
    if (hasCode(error, "superseded")) await withdrawJournal(run, place);
    throw error;
  }
  const journal = await journals.findVersioned(run.context.objects, journalLocation(place));
  if (journal?.value.execution !== run.ref.execution) await mustHoldLease(run.record, run.context);
  if (journal) await removeJournal(run.context, place, journal);
}

async function isCommitted({ context, record }: Run, place: OutputPlace): Promise<boolean> {
  return (await manifests.find(context.objects, manifestLocation(place)))?.token === record.token;
}

/** Gives up as soon as it finds that an overlapping attempt has got ahead. */
async function tryCommit(run: Run, place: OutputPlace): Promise<void> {
  const { objects } = run.context;
  const { token, execution } = run.record;
  const { folder } = place;
  const old = await manifests.findVersioned(objects, manifestLocation(place));
  if (old?.value.token === token) return;
  const plan = await plans.read(objects, planLocation(run.scratch));
  const { elsewhere = [] } = plan;
  const inside = plan.files.map((file) => ({ ...file, to: join(folder, file.path) }));
  await pMap([...inside, ...elsewhere], (file) => mustBeSomewhere(objects, file), PARALLEL);

  // The journal is read after the manifest and written before its removal, so no attempt can miss both.
  const journal = await journals.findVersioned(objects, journalLocation(place));
  const fresh = new Set(plan.files.map(({ path }) => path));
  const earlier = new Set([
    ...(journal?.value.paths ?? []),
    ...(old?.value.files.map(({ path }) => path) ?? []),
    ...(plan.replaces ?? []),
  ]);
  const stale = await findStale(
    objects,
    place,
    plan,
    [...earlier].filter((path) => !fresh.has(path)),
  );
  if (journal && journal.value.token !== token) await revoke(run, journal.value, plan);
  const staged = await stageManifest(run, plan, journal?.value);

  const next = { execution, token, staged, paths: [...new Set([...earlier, ...fresh])] };
  const ifGeneration = journal?.generation ?? ABSENT;
  if (!(await unlessOvertaken(journals.write(objects, journalLocation(place), next, { ifGeneration })))) return;
  // Whoever takes the lease after this look finds the journal.
  await mustHoldLease(run.record, run.context);
  if (old && !(await unlessOvertaken(objects.delete(manifestLocation(place), { ifGeneration: old.generation }))))
    return;

  await pMap(inside, (file) => moveIn(objects, file), PARALLEL);
  await deleteFound(objects, stale);
  for (const file of elsewhere) {
    await mustHoldLease(run.record, run.context);
    await moveIn(objects, file);
  }
  for (const emptied of new Set(stale.map(({ uri }) => parent(uri)))) {
    for (let inner = emptied; within(folder, inner); inner = parent(inner)) await objects.removeEmptyFolder(inner);
  }
  await unlessMissing(objects.move(staged, manifestLocation(place)));
}

async function findStale(
  objects: Objects,
  place: OutputPlace,
  plan: CommitPlan,
  paths: string[],
): Promise<ObjectInfo[]> {
  if (paths.length === 0) return [];
  const shared = await neighboursPaths(objects, place);
  const locations = paths.filter((path) => !shared.has(path)).map((path) => join(place.folder, path));
  return findObjects(
    objects,
    locations.filter((location) => !plan.elsewhere?.some(({ to }) => to === location)),
  );
}

/** No name is used twice, so a staged manifest that has been moved in or revoked can never come back. */
async function stageManifest(run: Run, plan: CommitPlan, journal: Journal | undefined): Promise<string> {
  const { objects } = run.context;
  const { id, token } = run.record;
  if (journal?.token === token && (await objects.stat(journal.staged))) return journal.staged;
  const staged = join(run.scratch, `manifest-${randomUUID()}.json`);
  await manifests.write(objects, staged, manifest.parse({ run: id, token, ...plan }));
  return staged;
}

function sourcesOf(plan: CommitPlan | undefined): string[] {
  return [...(plan?.files ?? []), ...(plan?.elsewhere ?? [])].map(({ from }) => from);
}

/** Takes away what an abandoned commit had yet to move in, apart from the files that this one needs too. */
async function revoke(run: Run, { staged }: Journal, plan: CommitPlan): Promise<void> {
  if (!isScratch(run.context, staged)) return;
  const { objects } = run.context;
  const needed = new Set(sourcesOf(plan));
  const sources = sourcesOf(await plans.find(objects, planLocation(parent(staged))));
  const found = await findObjects(objects, [
    staged,
    ...sources.filter((from) => isScratch(run.context, from) && !needed.has(from)),
  ]);
  await mustHoldLease(run.record, run.context);
  await deleteFound(objects, found);
}

/** A journal that this execution wrote too late lists nothing that the manifest does not account for. */
async function withdrawJournal(run: Run, place: OutputPlace): Promise<void> {
  const { objects } = run.context;
  const journal = await journals.findVersioned(objects, journalLocation(place));
  if (journal?.value.execution !== run.ref.execution || !(await objects.stat(manifestLocation(place)))) return;
  await removeJournal(run.context, place, journal);
}

/** For a result that is reused: its commit may have stopped between the manifest and the journal's removal. */
export async function removeSpentJournal(context: Context, place: OutputPlace): Promise<void> {
  const journal = await journals.findVersioned(context.objects, journalLocation(place));
  if (journal && journal.value.token === (await manifests.find(context.objects, manifestLocation(place)))?.token) {
    await removeJournal(context, place, journal);
  }
}

async function removeJournal(
  context: Context,
  place: OutputPlace,
  { value, generation }: Versioned<Journal>,
): Promise<void> {
  const { objects } = context;
  if (isScratch(context, value.staged)) await deleteFound(objects, await findObjects(objects, [value.staged]));
  await unlessOvertaken(objects.delete(journalLocation(place), { ifGeneration: generation }));
}

/** A journal may come from another installation, and is no authority for deleting anything else. */
function isScratch({ settings }: Context, location: string): boolean {
  return location === join(location) && within(settings.scratch, location) !== undefined;
}

/** Checked before anything is touched, so that a lost file leaves the earlier result as it was. */
async function mustBeSomewhere(objects: Objects, { from, to, size }: Move): Promise<void> {
  if (!(await objects.stat(from)) && (await objects.stat(to))?.size !== size) throw notFound(from);
}

async function moveIn(objects: Objects, file: Move): Promise<void> {
  if (file.from === file.to) return;
  try {
    await objects.move(file.from, file.to);
  } catch (error) {
    if (!hasCode(error, "not-found")) throw error;
    await mustBeSomewhere(objects, file);
  }
}

async function findObjects(objects: Objects, locations: string[]): Promise<ObjectInfo[]> {
  const found = await pMap(locations, (location) => objects.stat(location), PARALLEL);
  return found.filter((info) => info !== undefined);
}

/** Each delete names the generation that was seen under the lease, so a late attempt cannot harm a later run. */
async function deleteFound(objects: Objects, found: ObjectInfo[]): Promise<void> {
  await pMap(found, (info) => unlessOvertaken(objects.delete(info.uri, { ifGeneration: info.generation })), PARALLEL);
}
