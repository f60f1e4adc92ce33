/** Stands in for Cloud Workflows: it runs many executions side by side, on one set of workers. */
import pLimit from "p-limit";
import { originOf } from "../../../functions/runs/announcements.js";
import { dropFolder, REQUEST_FILE } from "../../../functions/runs/drops.js";
import { SETTLE_WORKFLOW } from "../../../functions/runs/quiet.js";
import { siteOf } from "../../../functions/runs/start-run.js";
import { fromWorkflowError } from "../../../shared/define/serve.js";
import { type ErrorBody, toTrainyardError } from "../../../shared/errors/index.js";
import { join } from "../../../shared/locations/index.js";
import type { Executions } from "../../../shared/ports/executions.js";
import type { Json } from "../../../shared/ports/json.js";
import type { Objects } from "../../../shared/ports/objects.js";
import { cancelled, executionState } from "../../adapters/executions.js";
import { RunLog } from "../../events.js";
import type { Home } from "../../home.js";
import { Machine } from "../../machine.js";
import { workerPool } from "../../ports.js";
import { ending } from "../../run.js";
import { WorkflowFailure } from "../../runner/index.js";
import type { Trace } from "../../trace.js";
import type { WorkerPool } from "../../workers/pool.js";
import { type Announcements, announcement } from "../announcements.js";
import { Strays } from "../inbox/strays.js";
import type { Submission, Submissions } from "./submissions.js";

/** More would only wait for workers, and each holds some memory while it does. */
const EXECUTIONS_AT_ONCE = 8;

interface Flight {
  stop: AbortController;
  /** Both are missing until the execution has its turn. */
  machine?: Machine;
  landed?: Promise<void>;
}

export interface DispatcherParts {
  home: Home;
  /** The inbox as triggers see it. */
  objects: Objects;
  submissions: Submissions;
  announcements: Announcements;
  onProblem(error: unknown): void;
}

/** What one delivery to a trigger can do, and the submissions that came of it. */
export interface Reception {
  executions: Executions;
  onAnnouncement(message: Json): Promise<void>;
  made: Submission[];
}

export class Dispatcher {
  private readonly pool: WorkerPool;
  private readonly strays: Strays;
  private readonly flights = new Map<string, Flight>();
  private readonly turn = pLimit(EXECUTIONS_AT_ONCE);
  private closed = false;

  constructor(private readonly parts: DispatcherParts) {
    this.pool = workerPool(parts.home, () => {});
    this.strays = new Strays(parts.onProblem);
  }

  reception(text?: string): Reception {
    const { objects, submissions, announcements } = this.parts;
    const made: Submission[] = [];
    return {
      made,
      executions: {
        start: async (workflow, argument) => {
          const submission = await this.submit(workflow, argument as Record<string, Json>);
          made.push(submission);
          return `${workflow}/${submission.id}`;
        },
        state: (execution) => executionState(objects, execution),
      },
      onAnnouncement: async (message) => {
        const { event, pipeline, origin, error, time } = announcement.parse(message);
        const isStray = event === "rejected" && text === undefined && origin && !REQUEST_FILE.test(origin);
        if (isStray && !this.strays.isWorthTelling(origin, error?.fix ?? "", Date.now())) return;
        await announcements.hear(message);
        if (event !== "rejected") return;
        const about = { pipeline: pipeline ?? undefined, origin: origin ?? undefined };
        made.push(await submissions.add({ state: "ended", ended: time, ...about, text, error }));
      },
    };
  }

  async submit(workflow: string, argument: Record<string, Json>): Promise<Submission> {
    const { home, submissions } = this.parts;
    const drop = workflow === SETTLE_WORKFLOW ? dropFolder.parse(argument) : undefined;
    const origin = drop ? join(siteOf(home.settings).inbox, drop.pipeline, drop.name) : originOf(argument);
    const pipeline = drop?.pipeline ?? workflow;
    const submission = await submissions.add({ state: "open", pipeline, origin, execution: { workflow, argument } });
    this.launch(submission);
    return submission;
  }

  /** Takes up what the last server left unfinished. */
  resume(): void {
    for (const one of this.parts.submissions.all()) if (one.state === "open") this.launch(one);
  }

  traceOf({ id }: Submission): Trace | undefined {
    return this.flights.get(id)?.machine?.tracer?.trace;
  }

  /** The choice is stored first, so that no restart can undo it. */
  async cancel(submission: Submission): Promise<void> {
    const flight = this.flights.get(submission.id);
    const ended = new Date().toISOString();
    await this.parts.submissions.change(submission, { state: "cancelled", ended, error: cancelled().toJSON() });
    flight?.stop.abort();
    await flight?.landed;
  }

  /** What is under way stays open, for the next server. */
  async close(): Promise<void> {
    this.closed = true;
    for (const { stop } of this.flights.values()) stop.abort();
    await Promise.all([...this.flights.values()].map(({ landed }) => landed));
    await this.pool.close();
  }

  private launch(submission: Submission): void {
    if (this.closed || this.flights.has(submission.id)) return;
    const flight: Flight = { stop: new AbortController() };
    this.flights.set(submission.id, flight);
    const fly = (): Promise<void> => {
      flight.landed = this.execute(submission, flight)
        .catch(this.parts.onProblem)
        .finally(() => this.flights.delete(submission.id));
      return flight.landed;
    };
    void (isSettling(submission) ? fly() : this.turn(fly));
  }

  private async execute(submission: Submission, flight: Flight): Promise<void> {
    const { home, objects, submissions, announcements, onProblem } = this.parts;
    const { signal } = flight.stop;
    if (signal.aborted || !submission.execution) return;
    const { workflow, argument } = submission.execution;
    const log = new RunLog(home.settings, (event) => {
      if (event.type === "run") submissions.change(submission, { run: event.run }).catch(onProblem);
    });
    const { executions, onAnnouncement, made } = this.reception();
    const watching = { objects, everySeconds: Math.max(1, siteOf(home.settings).quietSeconds / 5) };
    flight.machine = new Machine(home, log, signal, {
      pool: this.pool,
      executions,
      ...(isSettling(submission)
        ? { watching, onAnnouncement }
        : { onAnnouncement: async (message) => void (await announcements.hear(message)) }),
    });

    const { executions: own } = flight.machine;
    let how: Partial<Submission>;
    try {
      // A forced run has made its fresh start once it has its claim.
      const result = await own.result(
        await own.start(workflow, submission.run ? { ...argument, force: false } : argument),
      );
      const claim = ending.safeParse(result).data?.claim;
      how = { next: made[0]?.id, found: claim === "reused" || claim === "joined" ? claim : undefined };
    } catch (thrown) {
      if (signal.aborted) return;
      how = { error: errorOf(thrown) };
    }
    await submissions.change(submission, { state: "ended", ended: new Date().toISOString(), ...how });
  }
}

export function isSettling({ execution }: Submission): boolean {
  return execution?.workflow === SETTLE_WORKFLOW;
}

function errorOf(thrown: unknown): ErrorBody {
  return thrown instanceof WorkflowFailure ? fromWorkflowError(thrown.payload) : toTrainyardError(thrown).toJSON();
}
