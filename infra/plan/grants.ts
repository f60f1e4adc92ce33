/** Turns what a function declares into roles. Nothing else gives a function access. */
import type { DeclaredFunction, Place } from "../../shared/define/functions.js";
import { resourceName, type StackSettings, TOPICS } from "../../shared/settings/stack.js";
import type { Plan } from "./index.js";
import { imageRepository } from "./names.js";

/** `name` is the cloud's own, a dataset's is PROJECT.DATASET, and an account's is its address. */
export interface Target {
  kind: "project" | "bucket" | "dataset" | "topic" | "subscription" | "function" | "repository" | "account";
  name: string;
}

export interface Grant {
  role: string;
  on: Target;
  reason: string;
  /** Narrows the role, as an IAM condition. */
  condition?: { title: string; expression: string };
  /** Only Google's own services use it, in work that our code never sees. */
  agentsOnly?: true;
}

export function grantKey({ role, on }: Grant): string {
  return `${role.replace("roles/", "")}-${on.kind}-${on.name}`;
}

export function onProject({ project }: StackSettings): Target {
  return { kind: "project", name: project };
}

export function onTopic(settings: StackSettings, topic: string): Target {
  return { kind: "topic", name: resourceName(settings, topic) };
}

/** The buckets that make up some places. */
export function bucketsOf(places: readonly Place[], settings: StackSettings): string[] {
  const { buckets, readBuckets, writeBuckets } = settings;
  const sources = [buckets.inbox, buckets.output, ...readBuckets, ...writeBuckets];
  const byPlace: Record<Place, string[]> = {
    state: [buckets.state],
    scratch: [buckets.scratch],
    inbox: [buckets.inbox],
    output: [buckets.output, ...writeBuckets],
    outbox: [buckets.output],
    source: sources,
    sourceFiles: sources,
    tables: [],
  };
  return [...new Set(places.flatMap((place) => byPlace[place]))];
}

export function grantsFor(declared: DeclaredFunction, plan: Plan): Grant[] {
  const grants = [storage, warehouse, bus, executions, vertex, containers, builds].flatMap((derive) =>
    derive(declared, plan),
  );
  return [...new Map(grants.map((grant) => [grantKey(grant), grant])).values()];
}

function storage({ reads, writes }: DeclaredFunction, { settings }: Plan): Grant[] {
  const written = bucketsOf(writes, { ...settings, readBuckets: [] });
  return bucketsOf([...reads, ...writes], settings).map((name) => ({
    on: { kind: "bucket", name },
    ...(written.includes(name)
      ? { role: "roles/storage.objectUser", reason: "Reads, writes and deletes objects" }
      : { role: "roles/storage.objectViewer", reason: "Reads and lists objects" }),
  }));
}

function warehouse({ reads, writes, uses }: DeclaredFunction, { settings }: Plan): Grant[] {
  if (!uses.includes("warehouse")) return [];
  const dataset = (name: string): Target => ({
    kind: "dataset",
    name: name.includes(".") ? name : `${settings.project}.${name}`,
  });
  const places = [...reads, ...writes];
  const grants: Grant[] = (places.includes("source") ? settings.readDatasets : []).map((name) => ({
    role: "roles/bigquery.dataViewer",
    on: dataset(name),
    reason: "Reads the tables that a request names",
  }));
  const jobs: Grant = { role: "roles/bigquery.jobUser", on: onProject(settings), reason: "Runs loads and queries" };
  // A view, or a table with newly streamed rows, can be read only by a query.
  if (!places.includes("tables")) return grants.length > 0 ? [...grants, jobs] : [];
  return [
    ...grants,
    jobs,
    writes.includes("tables")
      ? { role: "roles/bigquery.dataEditor", on: dataset(settings.dataset), reason: "Makes scratch tables" }
      : { role: "roles/bigquery.dataViewer", on: dataset(settings.dataset), reason: "Reads scratch tables" },
  ];
}

function bus({ kind, name, publishes = [] }: DeclaredFunction, { settings, functions }: Plan): Grant[] {
  const publish = (topic: string, reason: string): Grant => ({
    role: "roles/pubsub.publisher",
    on: onTopic(settings, topic),
    reason,
  });
  const tasks = publishes.includes("tasks") ? functions.filter((other) => other.kind === "task") : [];
  return [
    ...(kind === "task" ? [publish(name, "Passes work on to its own topic")] : []),
    ...tasks.map((task) => publish(task.name, "Hands out tasks")),
    ...(publishes.includes("events") ? [publish(TOPICS.events, "Announces what happens to runs")] : []),
  ];
}

/** Workflows grants roles on a whole project only. */
function executions({ uses, startsExecutions }: DeclaredFunction, { settings }: Plan): Grant[] {
  if (!uses.includes("executions")) return [];
  const on = onProject(settings);
  return startsExecutions
    ? [{ role: "roles/workflows.invoker", on, reason: "Starts executions" }]
    : [{ role: "roles/workflows.viewer", on, reason: "Sees whether an execution has ended" }];
}

function vertex({ uses }: DeclaredFunction, { settings, usesVertex }: Plan): Grant[] {
  if (!usesVertex || !uses.includes("vertex")) return [];
  return [{ role: "roles/aiplatform.user", on: onProject(settings), reason: "Manages datasets, training and models" }];
}

function containers({ uses, pushesImages }: DeclaredFunction, { settings }: Plan): Grant[] {
  if (!uses.includes("containers")) return [];
  const on: Target = { kind: "repository", name: imageRepository(settings) };
  return pushesImages
    ? [{ role: "roles/artifactregistry.writer", on, reason: "Pushes images" }]
    : [{ role: "roles/artifactregistry.reader", on, reason: "Sees which image a tag names" }];
}

function builds({ uses }: DeclaredFunction, { settings }: Plan): Grant[] {
  if (!uses.includes("builds") || !settings.images) return [];
  const { bucket, builder } = settings.images;
  return [
    { role: "roles/cloudbuild.builds.editor", on: onProject(settings), reason: "Starts, finds and cancels builds" },
    { role: "roles/iam.serviceAccountUser", on: { kind: "account", name: builder }, reason: "Has builds run as it" },
    { role: "roles/storage.objectUser", on: { kind: "bucket", name: bucket }, reason: "Stages build contexts" },
    { role: "roles/logging.viewer", on: onProject(settings), reason: "Reads the end of a failed build's log" },
  ];
}
