import { hasCode, TrainyardError } from "../errors/index.js";

/** Long work on a dataset or an endpoint. */
export interface Operation {
  name: string;
  /** The dataset or endpoint that it makes or changes. */
  resource: string;
  isImport: boolean;
  done: boolean;
  error?: string;
  /** Why single items were passed over. Vertex AI lists 20 at most. */
  partialFailures: string[];
}

export interface Labelled {
  /** Becomes a label, by which the thing is found again: up to 64 lower-case letters, digits and hyphens. */
  key: string;
  displayName: string;
}

export interface JobSpec extends Labelled {
  dataset: string;
  budgetMilliNodeHours: number;
}

export type JobState =
  | { state: "running" }
  | { state: "failed"; error: string }
  | { state: "succeeded"; model: string; budgetMilliNodeHours: number; costMilliNodeHours: number | null };

/** How one label fared. Unless `exact`, the figures count only answers given with a confidence of a half or more. */
export interface LabelScore {
  label: string;
  precision: number;
  recall: number;
  exact: boolean;
}

export interface ModelEvaluation {
  auPrc: number | null;
  logLoss: number | null;
  /** `rows[i][j]` counts the test images of `labels[i]` that were called `labels[j]`. It may leave labels out. */
  confusion: { labels: string[]; rows: number[][] };
  scores: LabelScore[];
}

export interface ServingEndpoint {
  name: string;
  deployed: Array<{ id: string; model: string; trafficPercent: number }>;
}

/**
 * Vertex AI's AutoML image classification, which only a deployed stack has. Things go by their full resource names, and
 * one that does not exist reads as undefined. No call that starts something is safe to repeat, and none is retried.
 */
export interface Vertex {
  findDataset(key: string): Promise<string | undefined>;
  createDataset(dataset: Labelled): Promise<Operation>;
  countImages(dataset: string): Promise<number | undefined>;
  /** `csv` is the location of rows of `ml_use,uri,label`. */
  importImages(dataset: string, csv: string): Promise<Operation>;

  findJob(key: string): Promise<string | undefined>;
  /** Trains on the splits that the import gave. */
  createJob(job: JobSpec): Promise<string>;
  job(name: string): Promise<JobState | undefined>;
  evaluation(model: string): Promise<ModelEvaluation | undefined>;

  /** A key has one endpoint at most. */
  endpoint(key: string): Promise<ServingEndpoint | undefined>;
  createEndpoint(endpoint: Labelled): Promise<Operation>;
  /** Starts one replica, which takes all the traffic once it is up. */
  deploy(endpoint: string, model: string): Promise<Operation>;
  /** `heir` is the deployed model that gets all the traffic, if one remains. */
  undeploy(endpoint: string, id: string, heir: string | undefined): Promise<Operation>;

  operation(name: string): Promise<Operation | undefined>;
  operations(resource: string): Promise<Operation[]>;
}

/** The code of a passing refusal: a quota is full, or the resource is in use. */
export const VERTEX_BUSY = "vertex-busy";

/** Whether a call that failed has certainly started nothing. After any other failure, only its reply may be lost. */
export function wasRefused(thrown: unknown): boolean {
  return thrown instanceof TrainyardError && (thrown.kind !== "transient" || hasCode(thrown, VERTEX_BUSY, "throttled"));
}
