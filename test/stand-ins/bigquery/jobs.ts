import type { Access, StandInOptions } from "../gatekeeper.js";
import { modelIn, NO_RESERVATION, train } from "./models.js";
import { asRefusal, Refusal } from "./refusals.js";
import type { TableReference, Tables } from "./tables.js";
import { type QueryConfiguration, translate } from "./translate.js";
import type { Field, Rows } from "./wire.js";

interface LoadConfiguration {
  destinationTable: TableReference;
  schema: { fields: Field[] };
  sourceFormat?: string;
  writeDisposition?: string;
}

export interface JobRequest {
  jobReference: { projectId: string; jobId: string; location?: string };
  configuration: { query?: QueryConfiguration; load?: LoadConfiguration; labels?: Record<string, string> };
}

export interface Job extends JobRequest {
  caller: string;
  status: { state: "PENDING" | "RUNNING" | "DONE"; errorResult?: Refusal["proto"] };
  result?: Rows;
  /** Does the work, once. */
  finish(): Promise<void>;
}

export interface JobOptions extends StandInOptions {
  /** Asked before a job does its work. A reason, such as `backendError`, ends the job with that error. */
  failsJob?(job: Job): string | undefined;
  /** Asked before a model is trained. Unless given, there is one. */
  hasReservation?(): boolean;
}

/** A job does its work only once its end is asked for, so a client that does not wait finds nothing done. */
export class Jobs {
  readonly all: Job[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly tables: Tables,
    private readonly options: JobOptions & { project: string },
  ) {}

  require(caller: string, permission: string, on: { projectId: string; datasetId?: string }) {
    const { projectId, datasetId } = on;
    const name = projectId === this.options.project ? datasetId : `${projectId}.${datasetId}`;
    const resource: Access["resource"] =
      datasetId && name ? { kind: "dataset", name } : { kind: "project", name: projectId };
    if (this.options.allows?.({ caller, permission: `bigquery.${permission}`, resource }) ?? true) return;
    throw new Refusal("accessDenied", `Access Denied: ${caller} lacks bigquery.${permission} on ${resource.name}`);
  }

  insert(caller: string, projectId: string, { jobReference, configuration }: JobRequest, content?: Buffer) {
    this.require(caller, "jobs.create", { projectId });
    const { jobId } = jobReference;
    if (!/^[\w-]{1,1024}$/.test(jobId ?? "")) throw new Refusal("invalid", `Invalid job ID "${jobId}"`);
    for (const [key, value] of Object.entries(configuration.labels ?? {})) {
      if (!/^[a-z][a-z0-9_-]{0,62}=[a-z0-9_-]{0,63}$/.test(`${key}=${value}`)) {
        throw new Refusal("invalid", `Invalid label ${key}=${value}`);
      }
    }
    if (this.all.some((job) => job.jobReference.projectId === projectId && job.jobReference.jobId === jobId)) {
      throw new Refusal("duplicate", `Already Exists: Job ${projectId}:${jobId}`);
    }

    const { query, load } = configuration;
    const model = query && modelIn(query.query, projectId);
    const { reads = [], models = [] } = query
      ? translate({ ...query, query: model?.select ?? query.query }, projectId)
      : {};
    for (const one of models) this.require(caller, "models.getData", one);
    if (model) for (const verb of ["create", "updateData"]) this.require(caller, `models.${verb}`, model.reference);
    const destination = (query ?? load)?.destinationTable;
    for (const table of reads) this.require(caller, "tables.getData", table);
    if (destination) {
      const writes = ["tables.create", "tables.updateData", ...(load ? ["tables.update"] : [])];
      for (const permission of writes) this.require(caller, permission, destination);
    }
    const touched = [...reads, ...models, ...(destination ? [destination] : [])];
    const location = jobReference.location ?? (touched[0] ? this.tables.dataset(touched[0]).location : "US");

    let finished: Promise<void> | undefined;
    const job: Job = {
      caller,
      jobReference: { projectId, jobId, location },
      configuration,
      status: { state: "PENDING" },
      finish: () => {
        // One at a time, since DuckDB refuses two replacements of a table at once.
        finished ??= this.queue.then(() => this.conclude(job, touched, content));
        this.queue = finished;
        return finished;
      },
    };
    this.all.push(job);
    return job;
  }

  /** The maker of a job may always read it. */
  find(caller: string, projectId: string, jobId: string, location: string | null) {
    const job = this.all.find(({ jobReference: one }) => {
      const isThere = location ? one.location === location : one.location === "US" || one.location === "EU";
      return one.projectId === projectId && one.jobId === jobId && isThere;
    });
    if (!job) throw new Refusal("notFound", `Not found: Job ${projectId}:${jobId}`);
    if (job.caller !== caller) this.require(caller, "jobs.get", { projectId });
    return job;
  }

  private async conclude(job: Job, touched: TableReference[], content: Buffer | undefined) {
    try {
      const reason = this.options.failsJob?.(job);
      if (reason) throw new Refusal(reason, `The job met ${reason}`);
      const { location } = job.jobReference;
      const stray = touched.find((table) => this.tables.dataset(table).location !== location);
      if (stray) throw new Refusal("notFound", `Not found: Dataset ${stray.datasetId} was not found in ${location}`);
      await this.work(job, content);
      job.status = { state: "DONE" };
    } catch (thrown) {
      const { proto } = asRefusal(thrown, job.configuration.query ? "invalidQuery" : "invalid");
      job.status = { state: "DONE", errorResult: proto };
    }
  }

  private async work(job: Job, content: Buffer | undefined) {
    const { query, load } = job.configuration;
    const { destinationTable, writeDisposition } = query ?? load ?? {};
    if (destinationTable && writeDisposition !== "WRITE_TRUNCATE") {
      throw new Refusal("invalid", "This stand-in writes tables only by WRITE_TRUNCATE");
    }
    if (load?.sourceFormat === "NEWLINE_DELIMITED_JSON" && content) {
      return this.tables.load(load.destinationTable, load.schema.fields, content);
    }
    if (!query) throw new Refusal("invalid", "This stand-in runs only queries and uploads of JSON Lines");
    const { projectId } = job.jobReference;
    const model = modelIn(query.query, projectId);
    if (model && this.options.hasReservation?.() === false) throw new Refusal("invalidQuery", NO_RESERVATION);
    const { text, values, reads, models } = translate({ ...query, query: model?.select ?? query.query }, projectId);
    for (const table of [...reads, ...models]) this.tables.table(table);
    if (model) await train(this.tables, model, text);
    else if (destinationTable) await this.tables.replace(destinationTable, "TABLE", text, values);
    else job.result = await this.tables.run(text, values);
  }
}

export function describeJob({ jobReference, configuration, status }: Job) {
  return { kind: "bigquery#job", jobReference, configuration, status };
}
