/** What the server has been asked to do. A submission is stored before it starts, so that a restart can take it up. */
import { randomBytes } from "node:crypto";
import { z } from "zod";
import { errorBody } from "../../../shared/errors/index.js";
import { join } from "../../../shared/locations/index.js";
import type { Objects } from "../../../shared/ports/objects.js";
import { StoredFormat } from "../../../shared/stored/index.js";
import { compareText } from "../../../shared/text/index.js";

const submission = z.object({
  id: z.string().regex(/^req-[0-9a-f]+$/),
  state: z.enum(["open", "ended", "cancelled"]),
  created: z.iso.datetime(),
  ended: z.iso.datetime().optional(),
  pipeline: z.string().optional(),
  origin: z.string().optional(),
  /** Missing when a trigger rejected the request, and started nothing. */
  execution: z.object({ workflow: z.string(), argument: z.record(z.string(), z.json()) }).optional(),
  /** The text of a message that was rejected. */
  text: z.string().optional(),
  /** For a wait on a folder's uploads: the submission that it ended in. */
  next: z.string().optional(),
  run: z.string().optional(),
  found: z.enum(["reused", "joined"]).optional(),
  error: errorBody.optional(),
});
export type Submission = z.infer<typeof submission>;

const records = new StoredFormat("dev request", 1, submission);

const ENDED_KEPT = 500;

export class Submissions {
  /** Oldest first. */
  private readonly known = new Map<string, Submission>();
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly objects: Objects,
    private readonly folder: string,
  ) {}

  async load(onUnreadable: (error: unknown) => void): Promise<void> {
    const found: Submission[] = [];
    for await (const { uri } of this.objects.list(this.folder)) {
      await records.read(this.objects, uri).then((one) => found.push(one), onUnreadable);
    }
    for (const one of found.sort((a, b) => compareText(a.created, b.created))) this.known.set(one.id, one);
  }

  all(): Submission[] {
    return [...this.known.values()];
  }

  find(id: string): Submission | undefined {
    return this.known.get(id);
  }

  async add(fields: Omit<Submission, "id" | "created">): Promise<Submission> {
    const added = { id: `req-${randomBytes(4).toString("hex")}`, created: new Date().toISOString(), ...fields };
    await this.inTurn(() => records.write(this.objects, this.locationOf(added), added));
    this.known.set(added.id, added);
    const ended = this.all().filter(({ state }) => state !== "open");
    for (const old of ended.slice(0, -ENDED_KEPT)) await this.remove(old);
    return added;
  }

  change(one: Submission, fields: Partial<Submission>): Promise<void> {
    Object.assign(one, fields);
    return this.inTurn(() => records.write(this.objects, this.locationOf(one), one));
  }

  private remove(one: Submission): Promise<void> {
    this.known.delete(one.id);
    return this.inTurn(() => this.objects.delete(this.locationOf(one)));
  }

  private locationOf({ id }: Submission): string {
    return join(this.folder, `${id}.json`);
  }

  /** An earlier write must not land on top of a later one. */
  private inTurn(write: () => Promise<void>): Promise<void> {
    const written = this.writing.then(write);
    this.writing = written.catch(() => {});
    return written;
  }
}
