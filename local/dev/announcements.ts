import { z } from "zod";
import { errorBody } from "../../shared/errors/index.js";
import type { Json } from "../../shared/ports/json.js";
import type { Objects } from "../../shared/ports/objects.js";
import { StoredFormat } from "../../shared/stored/index.js";
import type { Announcement } from "./views.js";

const KEPT = 200;

export const announcement = z.looseObject({
  event: z.enum(["started", "finished", "refused", "failed", "rejected"]),
  time: z.string(),
  run: z.string().nullable(),
  pipeline: z.string().nullable(),
  origin: z.string().nullable(),
  reused: z.boolean().optional(),
  error: errorBody.optional(),
});

const stored = new StoredFormat("list of events", 1, z.object({ events: z.array(announcement) }));

/** The one subscriber to the events topic. */
export class Announcements {
  /** Newest first. */
  latest: Array<z.infer<typeof announcement>> = [];
  private saved: Promise<void> = Promise.resolve();

  constructor(
    private readonly objects: Objects,
    private readonly location: string,
    private readonly onEvent: (event: Announcement) => void,
  ) {}

  async load(): Promise<void> {
    this.latest = (await stored.find(this.objects, this.location))?.events ?? [];
  }

  async hear(message: Json): Promise<Announcement> {
    const event = announcement.parse(message);
    this.latest = [event, ...this.latest].slice(0, KEPT);
    this.onEvent(event);
    // The list is only for reading, and no run should fail for want of it.
    this.saved = this.saved
      .then(() => stored.write(this.objects, this.location, { events: this.latest }))
      .catch(() => {});
    await this.saved;
    return event;
  }
}
