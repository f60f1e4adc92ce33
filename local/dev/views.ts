/** The JSON that the dev server answers with. The page imports these types, and nothing else of the server. */
import type { OptionInfo } from "../../shared/define/options.js";
import type { Outcome } from "../../shared/define/pipeline.js";
import type { ErrorBody } from "../../shared/errors/index.js";
import type { LogEntry } from "../../shared/ports/log.js";
import type { Gate } from "../../shared/registry/index.js";
import type { Span, Trace } from "../trace.js";

export type { ErrorBody, LogEntry, OptionInfo, Span, Trace };

/** `waiting` and `rejected` belong to a request that has claimed no run. */
export type Status =
  "waiting" | "running" | "succeeded" | "refused" | "failed" | "rejected" | "cancelled" | "interrupted";

export interface RunRow {
  /** A run's id, or that of a request which has no run. */
  id: string;
  pipeline?: string;
  status: Status;
  started: string;
  ended?: string;
  /** The inbox file or message that asked for it. A run from the command line has none. */
  origin?: string;
  destination?: string;
  error?: ErrorBody;
  /** The step under way. */
  step?: Pick<Span, "title" | "progress" | "waiting">;
}

export interface RunList {
  runs: RunRow[];
  /** How many match the filters, on all pages. */
  total: number;
  /** How many have each status, whatever the filters. */
  counts: Partial<Record<Status, number>>;
}

export interface RunView extends RunRow {
  /** Set when the id asked for is a request's, and it found its run finished or under way. */
  found?: "reused" | "joined";
  /** The request as YAML, without its defaults. */
  requestText?: string;
  /** One for each execution that worked on the run, oldest first. */
  traces: Trace[];
  outcome?: Outcome;
  summary: string[][];
  /** The outputs that are locations. Those that the server will hand out have a `url`. */
  files: Array<{ name: string; location: string; url?: string }>;
  /** The later run whose files are now in the destination. */
  replacedBy?: string;
  canCancel: boolean;
  canRetry: boolean;
}

export interface LogView {
  entries: LogEntry[];
  /** Whether the file has earlier entries than these. */
  cut: boolean;
}

export interface Announcement {
  event: "started" | "finished" | "refused" | "failed" | "rejected";
  time: string;
  run: string | null;
  pipeline: string | null;
  origin: string | null;
  reused?: boolean;
  error?: ErrorBody;
}

export interface ScheduleView {
  name: string;
  cron: string;
  timeZone: string;
  request: Record<string, unknown>;
  /** Missing when the timetable is off. */
  next?: string;
}

export interface Overview {
  folder: string;
  inbox: string;
  output: string;
  workers: number;
  quietSeconds: number;
  /** The settings file, and what is wrong with its latest change. */
  settings: { file: string; error?: ErrorBody };
  presets: Record<string, Record<string, unknown>>;
  schedules: ScheduleView[];
  endpoints: Array<{ name: string; title: string }>;
  /** How many files in the inbox are still being written, or wait for others that are. */
  arriving: number;
  /** Those of them that are waited for only because a program has them open for writing. */
  heldOpen: string[];
}

export interface PipelineView {
  name: string;
  description: string;
  options: OptionInfo[];
}

export interface VersionView {
  version: string;
  status: "current" | "kept" | "refused";
  created: string;
  run: string;
  headline: string;
  metrics: Record<string, unknown>;
  gates: Gate[];
}

export interface ModelView {
  name: string;
  pipeline: string;
  folder: string;
  /** Newest first. */
  versions: VersionView[];
}

export interface Item {
  id: string;
  name?: string;
}
