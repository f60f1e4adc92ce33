import { Cron } from "croner";
import { InputError, messageOf } from "../../shared/errors/index.js";
import type { Schedule } from "../../shared/settings/schedules.js";
import type { ScheduleView } from "./views.js";

/** Unix cron, which Cloud Scheduler follows, allows a step from a single number, as in 5/15. */
const optionsFor = ({ timeZone }: Schedule): { timezone: string; sloppyRanges: true } => ({
  timezone: timeZone,
  sloppyRanges: true,
});

export function checkCron(name: string, schedule: Schedule): void {
  try {
    if (!new Cron(schedule.cron, optionsFor(schedule)).nextRun()) throw new Error("that day never comes");
  } catch (cause) {
    const problem = messageOf(cause).replace(/^CronPattern: /, "");
    throw new InputError("bad-settings", `schedules.${name}: "${schedule.cron}" cannot be used: ${problem}`, {
      fix: 'Give the minute, hour, day, month and weekday, as in "0 3 * * 1".',
      cause,
    });
  }
}

/** Stands in for Cloud Scheduler. A time that passes while the server is down is not made up. */
export class Timetable {
  private jobs: Array<{ name: string; schedule: Schedule; job?: Cron }> = [];

  /** Without `fire`, the schedules are only listed. */
  set(schedules: Record<string, Schedule>, fire?: (name: string) => void): void {
    for (const { job } of this.jobs) job?.stop();
    this.jobs = Object.entries(schedules).map(([name, schedule]) => ({
      name,
      schedule,
      job: fire && new Cron(schedule.cron, optionsFor(schedule), () => fire(name)),
    }));
  }

  list(): ScheduleView[] {
    return this.jobs.map(({ name, schedule, job }) => ({ name, ...schedule, next: job?.nextRun()?.toISOString() }));
  }
}
