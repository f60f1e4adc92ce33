/** Every run in the state folder, whichever process made it, and the requests that have no run. */
import { readdir } from "node:fs/promises";
import pMap from "p-map";
import { pipelines } from "../../../functions/index.js";
import { inKeys } from "../../../shared/define/keys.js";
import type { OutputPlace } from "../../../shared/define/pipeline.js";
import { parseRequest } from "../../../shared/define/requests.js";
import { join } from "../../../shared/locations/index.js";
import type { Objects } from "../../../shared/ports/objects.js";
import { type RunRecord, runPaths, runRecords, runsFolder } from "../../../shared/runs/record.js";
import type { Settings } from "../../../shared/settings/index.js";
import { unlessUnreadable } from "../../../shared/stored/index.js";
import { compareText } from "../../../shared/text/index.js";
import { executionState } from "../../adapters/executions.js";
import { type Trace, traces, tracesFolder } from "../../trace.js";
import type { RunList, RunRow, Status } from "../views.js";
import type { Dispatcher } from "./dispatcher.js";
import type { Submission, Submissions } from "./submissions.js";

export interface RunQuery {
  status?: string;
  pipeline?: string;
  search?: string;
  offset: number;
  limit: number;
}

const TRACES_SHOWN = 20;

export const isActive = ({ status }: RunRow): boolean => status === "running" || status === "waiting";

export class Board {
  /** A record is read again only when its file has changed. */
  private readonly cache = new Map<string, { generation: string; record: RunRecord | undefined }>();

  constructor(
    private readonly objects: Objects,
    private readonly settings: Settings,
    private readonly submissions: Submissions,
    private readonly dispatcher: Dispatcher,
    /** Hears of a run that a newer Trainyard recorded. The others are still listed. */
    private readonly onProblem: (error: unknown) => void,
  ) {}

  /** What is under way comes first, and then the newest. */
  async list({ status, pipeline, search = "", offset, limit }: RunQuery): Promise<RunList> {
    const rows = await this.rows();
    const counts: RunList["counts"] = {};
    for (const row of rows) counts[row.status] = (counts[row.status] ?? 0) + 1;
    const wanted = search.trim().toLowerCase();
    const mentions = ({ id, origin, destination, error }: RunRow): boolean =>
      [id, origin, destination, error?.message].some((text) => text?.toLowerCase().includes(wanted));
    const matching = rows
      .filter((row) => (!status || row.status === status) && (!pipeline || row.pipeline === pipeline) && mentions(row))
      .sort((a, b) => Number(isActive(b)) - Number(isActive(a)) || compareText(b.started, a.started));
    return { runs: matching.slice(offset, offset + limit), total: matching.length, counts };
  }

  async rows(): Promise<RunRow[]> {
    const ids = await readdir(runsFolder(this.settings)).catch(() => []);
    const rowOf = async (id: string): Promise<RunRow | []> => {
      try {
        const record = await this.record(id);
        return record ? await this.runRow(record) : [];
      } catch (error) {
        this.onProblem(error);
        return [];
      }
    };
    const runs = (await pMap(ids, rowOf, { concurrency: 16 })).flat();
    const recorded = new Set(runs.map(({ id }) => id));
    const runless = this.submissions.all().filter(({ run = "", next }) => !next && !recorded.has(run));
    return [...runs, ...runless.map((one) => this.requestRow(one))];
  }

  /** One damaged record does not hide the other runs. */
  async record(id: string): Promise<RunRecord | undefined> {
    if (!/^[0-9a-f]+$/.test(id)) return undefined;
    const location = runPaths(this.settings, id).record;
    const { generation = "" } = (await this.objects.stat(location)) ?? {};
    if (!generation) return undefined;
    if (this.cache.get(id)?.generation !== generation) {
      this.cache.set(id, { generation, record: await unlessUnreadable(runRecords.find(this.objects, location)) });
    }
    return this.cache.get(id)?.record;
  }

  async runRow(record: RunRecord): Promise<RunRow> {
    const { id, pipeline, started, ended, origin, destination } = record;
    const error = origin && record.error ? inKeys(record.error) : record.error;
    const row = { id, pipeline, started, ended, origin, destination, error };
    if (record.status !== "running")
      return { ...row, status: error?.code === "cancelled" ? "cancelled" : record.status };
    if ((await executionState(this.objects, record.execution)) !== "active") return { ...row, status: "interrupted" };
    return { ...row, status: "running", step: stepUnderWay((await this.traces(id, 1))[0]) };
  }

  requestRow(submission: Submission): RunRow {
    const { id, pipeline, created, ended, origin, state } = submission;
    const error = submission.error && inKeys(submission.error);
    const status: Status =
      (state === "open" && "waiting") ||
      (state === "cancelled" && "cancelled") ||
      (error && (error.kind === "input" ? "rejected" : "failed")) ||
      "succeeded";
    const step = stepUnderWay(this.dispatcher.traceOf(submission)) ?? { title: "Waiting for its turn" };
    const row = { id, pipeline, status, started: created, ended, origin, error };
    return { ...row, destination: placeAskedFor(submission)?.folder, step: state === "open" ? step : undefined };
  }

  /** Oldest first. */
  async traces(id: string, most = TRACES_SHOWN): Promise<Trace[]> {
    const folder = tracesFolder(this.settings, id);
    const names = (await readdir(folder).catch(() => [])).filter((name) => /^\d+\.json$/.test(name)).sort();
    const read = async (name: string): Promise<Trace | []> =>
      (await unlessUnreadable(traces.read(this.objects, join(folder, name)))) ?? [];
    return (await Promise.all(names.slice(-most).map(read))).flat();
  }
}

function stepUnderWay(trace: Trace | undefined): RunRow["step"] {
  const step = trace?.steps.at(-1);
  return step && { title: step.title, progress: step.progress, waiting: step.waiting };
}

/** Where a request found its result already made. The state folder may have no record of that run. */
export function placeAskedFor(submission: Submission): OutputPlace | undefined {
  if (submission.found !== "reused") return undefined;
  try {
    const { pipeline, request } = parseRequest(pipelines, submission.execution?.argument);
    return pipeline.destination(request);
  } catch {
    return undefined;
  }
}
