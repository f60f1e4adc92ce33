/** The one way in for every trigger. */
import { z } from "zod";
import type { Context } from "../../shared/define/functions.js";
import { inKeys } from "../../shared/define/keys.js";
import { normaliseKeys, ORIGIN_KEY } from "../../shared/define/options.js";
import type { Pipeline } from "../../shared/define/pipeline.js";
import { findPipeline, parseRequest } from "../../shared/define/requests.js";
import { digest } from "../../shared/digest/index.js";
import { InputError } from "../../shared/errors/index.js";
import { baseName, join } from "../../shared/locations/index.js";
import { MAX_ARGUMENT_BYTES } from "../../shared/ports/executions.js";
import type { Json } from "../../shared/ports/json.js";
import type { Settings } from "../../shared/settings/index.js";
import type { Schedule } from "../../shared/settings/schedules.js";
import { findSite, type Site } from "../../shared/settings/site.js";
import { announceFailure } from "./announcements.js";
import { confine } from "./confine.js";

export interface Trigger {
  /** The file or message that asks for the run. */
  origin?: string;
  /** Where the request's relative inputs start. By default, the inbox. */
  folder?: string;
  /** The output folder's name, if the request gives none. By default it follows from the source. */
  name?: string;
}

export function siteOf(settings: Settings): Site {
  const site = findSite(settings);
  if (!site) throw new Error("Triggers need an inbox and an output");
  return site;
}

/** A request as the argument of its pipeline's workflow: checked, with an output, and with absolute locations. */
export function workflowArgument(
  pipelines: readonly Pipeline[],
  raw: Record<string, unknown>,
  trigger: Trigger,
  site: Site,
): { pipeline: string; argument: Json } {
  const pipeline = findPipeline(pipelines, raw.pipeline);
  const spelled = normaliseKeys(raw);
  const given = pipeline.translate?.(spelled) ?? spelled;
  const source = String(given[pipeline.argument]);
  const name =
    trigger.name ??
    `${baseName(source)
      .replace(/[^\w-]+/g, "-")
      .slice(0, 60)}-${digest(source, 6)}`;
  const { request } = parseRequest(pipelines, { [pipeline.outputOption]: name, ...given });

  const text = JSON.stringify({ ...confine(pipeline, request, site, trigger.folder), [ORIGIN_KEY]: trigger.origin });
  if (site.stack && Buffer.byteLength(text) > MAX_ARGUMENT_BYTES) {
    throw new InputError("request-too-large", `The request is larger than ${MAX_ARGUMENT_BYTES / 1024} KB`, {
      fix: "Shorten its lists.",
    });
  }
  return { pipeline: pipeline.name, argument: z.json().parse(JSON.parse(text)) };
}

/** Gives schedules and presets the very checks that they will get when they start a run. */
export function checkStandingRequests(
  pipelines: readonly Pipeline[],
  schedules: Record<string, Pick<Schedule, "request">>,
  site: Site,
): void {
  const check = (setting: string, request: () => Record<string, unknown>, trigger: Trigger): void => {
    try {
      workflowArgument(pipelines, request(), trigger, site);
    } catch (cause) {
      if (!(cause instanceof InputError)) throw cause;
      const { code, message, fix } = inKeys(cause);
      throw new InputError(code, `${setting}: ${message}`, { fix, cause });
    }
  };
  for (const [name, { request }] of Object.entries(schedules)) check(`schedules.${name}`, () => request, {});
  for (const [pipeline, presets] of Object.entries(site.presets)) {
    for (const [name, preset] of Object.entries(presets)) {
      const folder = join(site.inbox, pipeline, name);
      const request = (): Record<string, unknown> => presetRequest(findPipeline(pipelines, pipeline), preset, folder);
      check(`presets.${pipeline}.${name}`, request, { folder, name });
    }
  }
}

export function presetRequest(
  { name, argument }: Pipeline,
  preset: Record<string, unknown>,
  source: string,
): Record<string, unknown> {
  return { ...normaliseKeys(preset), pipeline: name, [argument]: source };
}

/**
 * Starts the request that `read` gives and returns its execution, or announces why it cannot be used. A repeated
 * trigger starts a second execution, which finds the run claimed or finished, and ends.
 */
export async function startRun(
  pipelines: readonly Pipeline[],
  trigger: Trigger,
  read: () => Promise<Record<string, unknown>>,
  context: Context<"executions" | "bus">,
): Promise<string | null> {
  let raw: Record<string, unknown> | undefined;
  try {
    raw = await read();
    const { pipeline, argument } = workflowArgument(pipelines, raw, trigger, siteOf(context.settings));
    const execution = await context.executions.start(pipeline, argument);
    context.log.write({ severity: "INFO", message: "Execution started", origin: trigger.origin, execution });
    return execution;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const pipeline = typeof raw?.pipeline === "string" ? raw.pipeline : undefined;
    await announceFailure({ pipeline, origin: trigger.origin }, error.toJSON(), context);
    return null;
  }
}

/** What a function needs in order to start runs from the inbox, and to reject what it cannot start. */
export const STARTS_RUNS = {
  reads: ["inbox"],
  writes: ["state", "outbox"],
  uses: ["executions", "bus"],
  publishes: ["events"],
  startsExecutions: true,
} as const;
