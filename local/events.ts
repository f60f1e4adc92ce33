import { appendFileSync, mkdirSync } from "node:fs";
import { join, parent } from "../shared/locations/index.js";
import type { Log, LogEntry, Progress } from "../shared/ports/log.js";
import { runPaths } from "../shared/runs/record.js";
import type { Settings } from "../shared/settings/index.js";

export type RunEvent =
  /** The run's id is known. `resumed` says that it goes on from an earlier, broken execution. */
  | { type: "run"; run: string; resumed: boolean }
  | { type: "step"; name: string; title: string }
  /** Events with one `activity` belong to one progress bar. */
  | { type: "progress"; activity: string; title: string; unit: string; done: number; total?: number }
  /** Nothing can happen for now, because of another run or a passing fault. */
  | { type: "waiting"; reason: string }
  | { type: "log"; entry: LogEntry };

export function logLocation(settings: Settings, run: string): string {
  return join(runPaths(settings, run).folder, "log.jsonl");
}

/** The log port for one request: entries go to the run's log file and, with progress, to the caller. */
export class RunLog implements Log {
  private run: string | undefined;
  private readonly early: LogEntry[] = [];
  private readonly activities = new Map<string, { done: number; parts: Map<number, number> }>();

  constructor(
    private readonly settings: Settings,
    readonly emit: (event: RunEvent) => void = () => {},
  ) {}

  /** Entries from before the claim are held until there is a run to file them under. */
  belongTo(run: string): void {
    this.run = run;
    for (const entry of this.early.splice(0)) this.append(run, entry);
  }

  write(fields: LogEntry): void {
    const entry = { time: new Date().toISOString(), ...fields, run: fields.run ?? this.run };
    if (this.run) this.append(this.run, entry);
    else this.early.push(entry);
    this.emit({ type: "log", entry });
  }

  /** Returns the progress of the whole activity. */
  progress({ part, done, ...about }: Progress): Omit<Progress, "part"> {
    const activity = this.activities.get(about.activity) ?? { done: 0, parts: new Map<number, number>() };
    activity.done += done - (activity.parts.get(part) ?? 0);
    activity.parts.set(part, done);
    this.activities.set(about.activity, activity);
    const whole = { ...about, done: Math.min(activity.done, about.total ?? activity.done) };
    this.emit({ type: "progress", ...whole });
    return whole;
  }

  private append(run: string, entry: LogEntry): void {
    const file = logLocation(this.settings, run);
    try {
      mkdirSync(parent(file), { recursive: true });
      appendFileSync(file, `${JSON.stringify({ ...entry, run })}\n`);
    } catch {
      // A full disk is reported by the work itself. Losing a log line must not hide that error.
    }
  }
}
