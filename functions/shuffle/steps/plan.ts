import pMap from "p-map";
import { z } from "zod";
import { groupBy } from "../../../shared/collections/index.js";
import type { Context } from "../../../shared/define/functions.js";
import { notFound, type ObjectInfo } from "../../../shared/ports/objects.js";
import type { Run } from "../../../shared/runs/run.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import type { StageOptions } from "../../../shared/runs/tasks.js";
import { counted, formatNumber } from "../../../shared/text/index.js";
import { loadNativeChecksum } from "../../../shared/tfrecord/index.js";
import { placeOf } from "../files.js";
import { agreedInfo } from "../inputs/example-info.js";
import { shareOut } from "../inputs/pieces.js";
import { refuseTooLarge, type Surveyed, secondsToScatter, survey } from "../inputs/survey.js";
import { findInputs } from "../prepare.js";
import { type ShuffleRequest, shuffleRequest } from "../request.js";
import { infoToKeep, stagedInfo } from "../side-files.js";
import { damageError, type Scattered, scatter } from "./scatter.js";

const [FIRST, AGAIN] = ["scatter", "scatter-again"];
const WARNED_SETS = 5;

const planned = z.object({
  stage: z.string().nullable(),
  files: z.int().default(0),
  hasInfo: z.boolean().default(false),
  warnings: z.array(z.string()).default([]),
  /** The files whose stretches are void, and which are read again whole. */
  again: z.array(z.string()).default([]),
});
type Planned = z.input<typeof planned>;

/** The first round shares the input among scatter tasks. The second checks that plain files were cut between records. */
export const plan = defineRunStep({
  name: "shuffle-plan",
  title: "Planning the shuffle",
  memoryMiB: 1024,
  timeoutSeconds: 1800,
  reads: ["sourceFiles", "output"],
  writes: ["scratch"],
  uses: [],
  request: shuffleRequest,
  result: planned,
  answer: ({ stage }) => ({ stage }),
  run: async (run, context, round) => planned.parse(await (round === 1 ? shareInput : checkCuts)(run, context)),
});

async function shareInput(run: Run<ShuffleRequest>, context: Context): Promise<Planned> {
  const { objects } = context;
  const { files, infos } = await findInputs(objects, run.request);
  const info = await agreedInfo(objects, infos);
  if (info) {
    const bytes = await objects.read(info);
    // A clash with the folder's other shards is refused before the work, and looked for again after it.
    await infoToKeep(objects, placeOf(run.request), bytes, info);
    await objects.write(stagedInfo(run), bytes);
  }
  const surveyed = await surveyAll(run, files, ({ plain }) => !plain);
  await scatter.plan(run, FIRST, null, await shareOut(objects, surveyed), patienceFor(run, surveyed));
  return { stage: FIRST, files: files.length, hasInfo: info !== undefined, warnings: incompleteSets(files) };
}

async function surveyAll(
  run: Run<ShuffleRequest>,
  files: ObjectInfo[],
  isWhole: (file: Surveyed) => boolean,
): Promise<Surveyed[]> {
  const { objects, settings } = run.context;
  await loadNativeChecksum();
  const surveyed = await pMap(files, (file) => survey(objects, file), { concurrency: 16 });
  if (settings.stack) for (const file of surveyed.filter(isWhole)) refuseTooLarge(file, run.request.compressionLevel);
  return surveyed;
}

/** One machine takes a compressed file of any size, and may be a slow one. */
function patienceFor({ request }: Run<ShuffleRequest>, files: Surveyed[]): StageOptions {
  const longest = files.reduce((most, file) => Math.max(most, secondsToScatter(file, request.compressionLevel)), 0);
  return { localSeconds: Math.ceil(longest * 20) };
}

function incompleteSets(files: ObjectInfo[]): string[] {
  const sets = groupBy(files, ({ uri }) => uri.replace(/-\d{5}(?=-of-\d{5}[^/]*$)/, "-?????"));
  const warnings = [...sets].flatMap(([name, found]) => {
    const named = Number(/-\?{5}-of-(\d{5})[^/]*$/.exec(name)?.[1] ?? 0);
    return found.length < named
      ? `The input has ${formatNumber(found.length)} of the ${counted(named, "file")} ${name}.`
      : [];
  });
  return warnings.slice(0, WARNED_SETS);
}

/** A stage's receipts, with the records of a stretch numbered from the start of its file. */
async function* renumbered(run: Run, stage: string): AsyncGenerator<Scattered> {
  let [uri, before] = ["", 0];
  for await (const output of scatter.outputs(run, stage)) {
    if (output.stretch?.uri !== uri) [uri, before] = [output.stretch?.uri ?? "", 0];
    yield { ...output, damage: output.damage.map((damage) => ({ ...damage, record: damage.record + before })) };
    before += output.records + output.damaged.corrupt + output.damaged.truncated;
  }
}

async function checkCuts(run: Run<ShuffleRequest>, { objects }: Context): Promise<Planned> {
  const again = new Set<string>();
  for await (const { stretch, damage } of renumbered(run, FIRST)) {
    if (!stretch || again.has(stretch.uri)) continue;
    if (damage[0] && !run.request.skipCorrupt) throw damageError(damage[0]);
    if (stretch.overran) again.add(stretch.uri);
  }
  if (again.size === 0) return { stage: null };

  const found = await pMap(again, async (uri) => (await objects.stat(uri)) ?? Promise.reject(notFound(uri)), {
    concurrency: 16,
  });
  const whole = await surveyAll(run, found, () => true);
  await scatter.plan(
    run,
    AGAIN,
    null,
    whole.map(({ uri }) => [{ uri }]),
    patienceFor(run, whole),
  );
  return { stage: AGAIN, again: [...again] };
}

/** The receipts that between them hold every record once. */
export async function* allScattered(run: Run): AsyncGenerator<Scattered> {
  const { again } = await plan.recall(run, 2);
  for await (const output of renumbered(run, FIRST)) {
    if (!output.stretch || !again.includes(output.stretch.uri)) yield output;
  }
  if (again.length > 0) yield* scatter.outputs(run, AGAIN);
}
