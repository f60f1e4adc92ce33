/**
 * Moving a run's results into its destination, in a way that can stop anywhere and be done again.
 *
 * A stalled attempt may still make one move long after it has lost the lease. So everything arrives by a move, the
 * manifest too, and a move takes only the generation of its source that was seen before the journal was written.
 * Whoever removes that journal, or puts another run's in its place, first deletes those sources.
 */
import { randomUUID } from "node:crypto";
import type { OutputPlace } from "../../../shared/define/pipeline.js";
import { hasCode } from "../../../shared/errors/index.js";
import { join, parent, within } from "../../../shared/locations/index.js";
import { ABSENT, type Move, notFound, type ObjectInfo, type Objects } from "../../../shared/ports/objects.js";
import { type CommitPlan, commitPlans, planLocation, sourcesOf } from "../../../shared/runs/commit.js";
import { mustHoldLease } from "../../../shared/runs/lease.js";
import {
  type Journal,
  journalLocation,
  journals,
  manifest,
  manifestLocation,
  manifests,
  neighboursPaths,
} from "../../../shared/runs/manifest.js";
import type { Run } from "../../../shared/runs/run.js";
import { unlessMissing, unlessOvertaken } from "../../../shared/stored/index.js";
import { deleteFound, findObjects, findWaiting, moveIn } from "./files.js";
import { removeJournal, revoke, withdrawJournal } from "./journal.js";

export async function commitRun(run: Run, place: OutputPlace): Promise<void> {
  try {
    while (!(await isCommitted(run, place))) await tryCommit(run, place);
  } catch (error) {
    if (hasCode(error, "superseded")) await withdrawJournal(run, place);
    throw error;
  }
  const journal = await journals.findVersioned(run.context.objects, journalLocation(place));
  if (journal?.value.execution !== run.ref.execution) await mustHoldLease(run.record, run.context);
  if (journal) await removeJournal(run.context, place, journal, run.record.token);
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

  // Before anything is touched, so that a lost file or a lack of room leaves the earlier result as it was.
  const plan = await commitPlans.read(objects, planLocation(run.scratch));
  const planned = plan.files.map((file) => ({ ...file, to: join(folder, file.path) }));
  const inside = await findWaiting(objects, planned);
  const elsewhere = await findWaiting(objects, plan.elsewhere ?? []);
  if (old) await mustAllWait(run, place, old.generation, plan, [...inside, ...elsewhere]);
  await objects.checkMoves?.([...inside, ...elsewhere]);

  // The journal is read after the manifest and written before its removal, so no attempt can miss both.
  const journal = await journals.findVersioned(objects, journalLocation(place));
  const earlier = new Set([
    ...(journal?.value.paths ?? []),
    ...(old?.value.files.map(({ path }) => path) ?? []),
    ...(plan.replaces ?? []),
  ]);
  const stale = await findStale(objects, place, plan, earlier);
  if (journal && journal.value.token !== token) await revoke(run, journal.value, plan);
  const staged = await stageManifest(run, plan, journal?.value);

  const next = { execution, token, staged, paths: [...new Set([...earlier, ...plan.files.map(({ path }) => path)])] };
  const ifGeneration = journal?.generation ?? ABSENT;
  if (!(await unlessOvertaken(journals.write(objects, journalLocation(place), next, { ifGeneration })))) return;
  // Whoever takes the lease after this look finds the journal.
  await mustHoldLease(run.record, run.context);
  if (old && !(await unlessOvertaken(objects.delete(manifestLocation(place), { ifGeneration: old.generation }))))
    return;

  if (!(await moveIn(objects, inside))) return;
  await deleteFound(objects, stale);
  for (const move of elsewhere) {
    await mustHoldLease(run.record, run.context);
    if (!(await moveIn(objects, [move]))) return;
  }
  for (const emptied of new Set(stale.map(({ uri }) => parent(uri)))) {
    for (let inner = emptied; within(folder, inner); inner = parent(inner)) await objects.removeEmptyFolder(inner);
  }
  await unlessMissing(objects.move(staged, manifestLocation(place)));
}

/** Nothing moves while the earlier manifest stands, so a file that seems to have arrived is only one of the same size. */
async function mustAllWait(
  { context, scratch }: Run,
  place: OutputPlace,
  earlierManifest: string,
  plan: CommitPlan,
  moves: Move[],
): Promise<void> {
  const waiting = new Set(moves.map(({ from }) => from));
  const lost = sourcesOf(plan).find((from) => within(scratch, from) && !waiting.has(from));
  if (lost && (await context.objects.stat(manifestLocation(place)))?.generation === earlierManifest)
    throw notFound(lost);
}

/** Those of the `earlier` paths that neither this result nor another part of the folder has. */
async function findStale(
  objects: Objects,
  place: OutputPlace,
  plan: CommitPlan,
  earlier: Set<string>,
): Promise<ObjectInfo[]> {
  const fresh = new Set(plan.files.map(({ path }) => path));
  const paths = [...earlier].filter((path) => !fresh.has(path));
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
