/**
 * Many uploads, one run. The first upload to a folder opens a window, with a create-only object, and starts the settle
 * workflow. The others find the window open and do nothing. The window is closed before the run starts, so every upload
 * is either there when the run lists the folder, or opens the next window.
 */
import { z } from "zod";
import type { Context } from "../../shared/define/functions.js";
import type { Pipeline } from "../../shared/define/pipeline.js";
import { findPipeline } from "../../shared/define/requests.js";
import { digest } from "../../shared/digest/index.js";
import { join, within } from "../../shared/locations/index.js";
import type { Settings } from "../../shared/settings/index.js";
import { StoredFormat, unlessOvertaken } from "../../shared/stored/index.js";
import { isClutter } from "../../shared/tables/index.js";
import { type DropFolder, dropFolder, isOutranked, locationOf, REQUEST_FILE, startDrop } from "./drops.js";
import { siteOf } from "./start-run.js";

export const SETTLE_WORKFLOW = "settle";

export const uploadWindow = dropFolder.extend({ openedMs: z.number(), opener: z.string() });
export type UploadWindow = z.infer<typeof uploadWindow>;

export const windows = new StoredFormat("upload window", 1, uploadWindow);

export function windowsFolder({ state }: Settings): string {
  return join(state, "events", "windows");
}

function windowLocation({ pipeline, name }: DropFolder, { settings }: Context): string {
  return join(windowsFolder(settings), `${digest([pipeline, name])}.json`);
}

export function findWindow(drop: DropFolder, context: Context): Promise<UploadWindow | undefined> {
  return windows.find(context.objects, windowLocation(drop, context));
}

/** `opener` identifies the upload, so that if it is delivered again after a failure here, it tries the start again. */
export async function openWindow(drop: DropFolder, opener: string, context: Context<"executions">): Promise<void> {
  const wanted = { ...drop, opener, openedMs: context.clock.nowMs() };
  const open =
    (await findWindow(drop, context)) ?? (await windows.create(context.objects, windowLocation(drop, context), wanted));
  if (open.opener === opener) await context.executions.start(SETTLE_WORKFLOW, open);
}

/** Starts the window's run, if nothing has been uploaded for the site's quiet time and `extraMs` more. */
export async function startIfQuiet(
  pipelines: readonly Pipeline[],
  window: UploadWindow,
  context: Context<"executions" | "bus">,
  extraMs = 0,
): Promise<{ execution: string | null } | undefined> {
  const { objects, clock, settings } = context;
  const quietBeforeMs = clock.nowMs() - siteOf(settings).quietSeconds * 1000 - extraMs;
  // Counting from the opening too means that late events for old files start at most one run in each quiet time.
  if (window.openedMs > quietBeforeMs) return undefined;

  for await (const { updatedMs } of objects.list(locationOf(window, context))) {
    if (updatedMs > quietBeforeMs) return undefined;
  }

  const stored = await windows.findVersioned(objects, windowLocation(window, context));
  if (stored?.value.opener === window.opener) {
    await unlessOvertaken(objects.delete(windowLocation(window, context), { ifGeneration: stored.generation }));
  }
  // Only now: a catalog that arrived while the window was open has started nothing of its own.
  const source = await newestCatalog(findPipeline(pipelines, window.pipeline), window, context);
  return { execution: await startDrop(pipelines, window, source, context) };
}

/** Where a folder has a catalog, its other files are what that lists. Empty for a folder that has none. */
async function newestCatalog({ onDrop }: Pipeline, drop: DropFolder, context: Context): Promise<string> {
  const folder = locationOf(drop, context);
  let newest = { source: "", updatedMs: 0 };
  for await (const { uri, updatedMs } of context.objects.list(folder)) {
    const path = within(folder, uri) ?? uri;
    const dropped = isClutter(path) || REQUEST_FILE.test(path) ? undefined : onDrop?.(path);
    if (!dropped || !("source" in dropped) || !dropped.source || updatedMs <= newest.updatedMs) continue;
    if (!(await isOutranked(dropped, drop, context))) newest = { source: dropped.source, updatedMs };
  }
  return newest.source;
}
