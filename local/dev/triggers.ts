/** Delivers uploads, messages and ticks to the handlers that a stack would push them to. */
import { randomInt } from "node:crypto";
import { pipelines } from "../../functions/index.js";
import { onRequest } from "../../functions/runs/on-request.js";
import { onUpload } from "../../functions/runs/on-upload.js";
import { reapRuns } from "../../functions/runs/reap-runs.js";
import type { Context, Service, Upload } from "../../shared/define/functions.js";
import { decodeRequest } from "../../shared/define/request-text.js";
import type { Objects } from "../../shared/ports/objects.js";
import type { Home } from "../home.js";
import { type LocalPorts, localPorts } from "../ports.js";
import type { Dispatcher } from "./runs/dispatcher.js";
import type { Submission } from "./runs/submissions.js";

/** In digits, as Pub/Sub's are. */
export const newMessageId = (): string => `${Date.now()}${randomInt(1000, 10_000)}`;

export class Triggers {
  private readonly ports: LocalPorts;

  constructor(
    home: Home,
    objects: Objects,
    private readonly dispatcher: Dispatcher,
  ) {
    this.ports = { ...localPorts(home), objects };
  }

  upload(upload: Upload): Promise<Submission | undefined> {
    return this.deliver((context) => onUpload(pipelines).handle(upload, context));
  }

  async message(content: string | Buffer, id = newMessageId()): Promise<Submission | undefined> {
    const bytes = Buffer.from(content);
    // The text is kept for the editor. Why it cannot be read is for the handler to announce.
    const text = await decodeRequest(bytes, id).catch(() => "");
    return this.deliver((context) => onRequest(pipelines).handle({ id, text, bytes }, context), text);
  }

  async tick(): Promise<void> {
    await this.deliver((context) => reapRuns(pipelines).handle(null, context));
  }

  /** Runs a function's code in this process, and gives the submission that it made, if any. */
  async deliver(work: (context: Context<Service>) => Promise<unknown>, text?: string): Promise<Submission | undefined> {
    const reception = this.dispatcher.reception(text);
    await work(this.context(reception));
    return reception.made[0];
  }

  context({ executions, onAnnouncement } = this.dispatcher.reception()): Context<Service> {
    return {
      ...this.ports,
      executions,
      bus: {
        async publish(_topic, messages) {
          for (const message of messages) await onAnnouncement(message);
        },
      },
      // Whatever a trigger has to tell the user, it announces.
      log: { write() {}, progress() {} },
    };
  }
}
