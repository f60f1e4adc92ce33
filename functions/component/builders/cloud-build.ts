import { z } from "zod";
import { packContext } from "../../../shared/containers/context.js";
import { Pending } from "../../../shared/define/functions.js";
import { messageOf, TransientError } from "../../../shared/errors/index.js";
import { join } from "../../../shared/locations/index.js";
import { madeAt, once } from "../../../shared/runs/once.js";
import { StoredFormat } from "../../../shared/stored/index.js";
import { type Build, type Builder, type BuilderContext, type BuiltImage, describeImage } from "./builder.js";
import { buildFailure, LOG_LINES } from "./failure.js";
import { recipeOf, remembering, withContext } from "./recipe.js";

/** Tells a build that we cancelled for being late from one that a person cancelled. */
const overdue = new StoredFormat("overdue build note", 1, z.object({ name: z.string() }));

/** Cloud Build's last words in a log, and how long we give Cloud Logging to receive them. */
const LAST_LINE = /^(ERROR|TIMEOUT|CANCELLED|DONE)\b/;
const LOG_WAITS_MS = [2000, 4000, 8000];

/** Each call starts the build or looks at it. The staged context goes as soon as no later call can need it. */
export const cloudBuilder: Builder = remembering(async (build, context) => {
  const result = await advance(build, context).catch(async (error: unknown) => {
    if (!(error instanceof TransientError)) await context.builds.unstage(build.id);
    throw error;
  });
  if (!(result instanceof Pending)) await context.builds.unstage(build.id);
  return result;
});

async function advance(build: Build, context: BuilderContext): Promise<BuiltImage | Pending> {
  const { id, options, scratch } = build;
  const { builds, objects, clock } = context;
  // Staging can take longer than a claim allows, so it comes first.
  if (!(await madeAt(context, scratch)) && !(await builds.isStaged(id))) {
    await withContext(build, context, (files) => builds.stage(id, packContext(files)));
  }
  const made = await once(context, scratch, {
    find: () => builds.find(id).then((name) => (name ? { name } : undefined)),
    create: async () => ({ name: await builds.create(id, recipeOf(build)) }),
  });
  if (made instanceof Pending) return made;

  const { name } = made;
  const note = join(scratch, "overdue.json");
  const found = await builds.state(name);
  if (found.state === "succeeded") return describeImage(build, found.digest);
  if (found.state === "running") {
    if (clock.nowMs() - found.createdMs < options.timeout * 1000) return new Pending();
    await overdue.create(objects, note, { name });
    await builds.cancel(name);
  }
  const isLate = found.state !== "failed" || (await overdue.find(objects, note)) !== undefined;
  const reason = found.state === "running" ? "" : `${found.reason} (Cloud Build ${name})`;
  throw buildFailure(options, { state: isLate ? "timed-out" : "failed", reason }, await endOfLog(name, context));
}

/** A log that cannot be read must not hide the failure. */
async function endOfLog(name: string, { builds, clock }: BuilderContext): Promise<string[]> {
  const read = (): Promise<string[]> =>
    builds.logTail(name, LOG_LINES).catch((error: unknown) => [`(${messageOf(error)})`]);
  let log = await read();
  for (const waitMs of LOG_WAITS_MS) {
    if (log.slice(-3).some((line) => LAST_LINE.test(line))) break;
    await clock.sleep(waitMs);
    log = await read();
  }
  return log;
}
