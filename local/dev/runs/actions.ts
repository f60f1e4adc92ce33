import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import { pipelines } from "../../../functions/index.js";
import { REQUEST_FILE, startDrop } from "../../../functions/runs/drops.js";
import { endRun, isResumable } from "../../../functions/runs/finish-run.js";
import { InputError, TransientError } from "../../../shared/errors/index.js";
import { within } from "../../../shared/locations/index.js";
import type { RunRecord } from "../../../shared/runs/record.js";
import { askToCancel, cancelled, executionState } from "../../adapters/executions.js";
import type { Yard } from "../yard.js";
import { isActive } from "./board.js";
import { findSubject, viewRun } from "./details.js";
import { isSettling } from "./dispatcher.js";
import type { Submission } from "./submissions.js";

const STOP_WITHIN_MS = 30_000;

export async function cancelRun(yard: Yard, id: string): Promise<void> {
  const { canCancel, status } = await viewRun(yard, id);
  if (!canCancel) {
    throw new InputError("wrong-state", `${id} cannot be cancelled, as it is ${status}`, {
      fix: "Only a run that is under way or interrupted can be.",
    });
  }
  const { submission, record } = await findSubject(yard, id);
  const own = yard.submissions.all().filter((one) => one === submission || (record && one.run === record.id));
  for (const one of own) if (one.state === "open") await yard.dispatcher.cancel(one);

  // It may have claimed its run while it was being stopped.
  const stopped = await yard.board.record(record?.id ?? submission?.run ?? "");
  if (stopped?.status !== "running") return;
  await stopExecution(yard, stopped);
  await yard.triggers.deliver((context) => endRun(stopped, cancelled().toJSON(), context));
}

/** For a run that belongs to another process, such as a command in a terminal. */
async function stopExecution({ objects }: Yard, { id, execution }: RunRecord): Promise<void> {
  const untilMs = Date.now() + STOP_WITHIN_MS;
  while ((await executionState(objects, execution)) === "active") {
    if (Date.now() > untilMs) {
      throw new TransientError("still-running", `The command that has run ${id} did not stop`, {
        fix: "Press Ctrl-C in its terminal.",
      });
    }
    await askToCancel(objects, execution);
    await setTimeout(200);
  }
}

/** Asks again. With its input as it was, a run goes on from where it stopped; with a mended one, it is a new run. */
export async function retryRun(yard: Yard, id: string): Promise<Submission> {
  const { dispatcher, board } = yard;
  const { row, record, submission } = await findSubject(yard, id);
  if (isActive(row)) {
    throw new InputError("wrong-state", `${id} is still under way`, { fix: "Wait for it, or cancel it first." });
  }
  const goesOn = row.status === "interrupted" || isResumable(row.error);
  const again =
    goesOn || (submission && !record && isSettling(submission))
      ? undefined
      : await triggerAgain(yard, row.origin, submission?.text);
  if (again) return again;

  if (!record && submission?.execution) {
    const { workflow, argument } = submission.execution;
    return dispatcher.submit(workflow, isSettling(submission) ? { ...argument, openedMs: Date.now() } : argument);
  }
  if (!record) {
    throw new InputError("nothing-to-retry", `${row.origin} has gone, or no longer starts a run`, {
      fix: "Put the file in the inbox again.",
    });
  }
  const request = (await board.traces(record.id, 1))[0]?.request ?? record.request;
  const argument = z.record(z.string(), z.json()).parse({ ...request, ...(goesOn && { force: false }) });
  return dispatcher.submit(record.pipeline, argument);
}

/** What was mended may be the request file itself, or the preset for a folder, so those are read afresh. */
async function triggerAgain(
  { objects, triggers, site }: Yard,
  origin = "",
  text?: string,
): Promise<Submission | undefined> {
  const path = within(site.inbox, origin);
  if (!path) return text === undefined ? undefined : triggers.message(text);
  const upload = await objects.stat(origin);
  if (upload) return triggers.upload(upload);
  const [pipeline = "", name, ...rest] = path.split("/");
  const isDropFolder = name && rest.length === 0 && pipelines.some((one) => one.name === pipeline);
  if (!isDropFolder || REQUEST_FILE.test(path)) return undefined;
  return triggers.deliver((context) => startDrop(pipelines, { pipeline, name }, "", context));
}
