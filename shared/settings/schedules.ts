import { z } from "zod";

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

const schedule = z.strictObject({
  cron: z.string().regex(/^[\w*,/-]+( +[\w*,/-]+){4}$/, 'must have five fields, as in "0 3 * * 1"'),
  timeZone: z.string().refine(isTimeZone, 'must name a time zone, as in "Europe/Lisbon"').default("Etc/UTC"),
  request: z.record(z.string(), z.json()),
});
export type Schedule = z.infer<typeof schedule>;

/** Requests to publish on a timetable, by a name of the owner's choosing. */
export const schedules = z.record(z.string().regex(/^[\w-]{1,100}$/), schedule).default({});

/** The file in a project that both its Pulumi program and the dev server read. */
export const SETTINGS_FILE = "trainyard.settings.json";
