import type { ErrorBody } from "../../shared/errors/index.js";
import type { Bus } from "../../shared/ports/bus.js";
import type { Json } from "../../shared/ports/json.js";
import { TOPICS } from "../../shared/settings/stack.js";
import type { Workers } from "../workers/pool.js";

export interface BusListener {
  /** A message's worker died, or could not record what happened. The message is not delivered again. */
  onDeadLetter(message: Json, error: ErrorBody): Promise<void>;
  /** Either way, checking on the stage is worth it now. */
  onNews(news: "task-failed" | "idle"): void;
  /** Subscribes to the events topic. */
  onAnnouncement?(message: Json): Promise<void>;
}

/** The bus port as a queue over worker processes. */
export class WorkerBus implements Bus {
  private unfinished = 0;

  constructor(
    private readonly pool: Workers,
    private readonly listener: BusListener,
  ) {}

  async publish(task: string, messages: readonly Json[]): Promise<void> {
    if (task === TOPICS.events) {
      for (const message of messages) await this.listener.onAnnouncement?.(message);
      return;
    }
    this.unfinished += messages.length;
    for (const message of messages) void this.deliver(task, message);
  }

  private async deliver(task: string, message: Json): Promise<void> {
    const result = await this.pool.submit({ name: task, body: message });
    if (result.of === "crash") await this.listener.onDeadLetter(message, result.error);
    this.unfinished--;
    if (result.of !== "task" || result.outcome === "failed") this.listener.onNews("task-failed");
    else if (this.unfinished === 0) this.listener.onNews("idle");
  }
}
