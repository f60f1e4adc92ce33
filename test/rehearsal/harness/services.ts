/** The stand-ins, holding what the graph declares and asking its bindings about every call. */
import { readFileSync } from "node:fs";
import { bucketOf } from "../../../shared/settings/buckets.js";
import { startBigQuery } from "../../stand-ins/bigquery/index.js";
import { startCloudBuild } from "../../stand-ins/cloud-build/index.js";
import type { Access, StandInOptions } from "../../stand-ins/gatekeeper.js";
import { startPubSub } from "../../stand-ins/pubsub/index.js";
import { startArtifactRegistry } from "../../stand-ins/registry/artifact-registry.js";
import { startStorage } from "../../stand-ins/storage/index.js";
import { startVertex } from "../../stand-ins/vertex/index.js";
import { startWorkflows } from "../../stand-ins/workflows/index.js";
import type { Functions, Platform } from "./functions.js";
import { agent } from "./iam.js";
import type { Messaging } from "./messaging.js";
import { workflowHost, workflowsIn } from "./workflows.js";

/** What the owner had before the stack, and what belongs to others. */
export interface Existing {
  buckets?: string[];
  /** Anyone may read these. */
  publicBuckets?: string[];
  /** DATASET or PROJECT.DATASET, each with its location. */
  datasets?: Record<string, string>;
}

export type Services = Awaited<ReturnType<typeof startServices>>;

export async function startServices(
  platform: Platform,
  { functions, messaging }: { functions: Functions; messaging: Messaging },
  { buckets = [], publicBuckets = [], datasets }: Existing,
  { losesReply, hasReservation }: Pick<StandInOptions, "losesReply"> & { hasReservation(): boolean },
) {
  const { graph, iam } = platform;
  const { project, region } = graph.settings;
  const namesOf = (type: string): string[] => graph.all(type).map(({ inputs }) => inputs.name);

  function allows({ caller, permission, resource: { kind, name } }: Access) {
    if (kind === "bucket" && publicBuckets.includes(name) && /\.(get|list)$/.test(permission)) return true;
    const fullName = kind === "dataset" && !name.includes(".") ? `${project}.${name}` : name;
    return iam.allows(caller, permission, { kind: kind === "service" ? "function" : kind, name: fullName });
  }
  const common = { project, region, allows, losesReply };

  const storage = await startStorage({
    ...common,
    buckets: [...namesOf("Bucket"), ...buckets, ...publicBuckets],
    onFinalize: (object) => messaging.onFinalize(object),
  });
  const pubsub = await startPubSub({
    ...common,
    topics: namesOf("Topic"),
    onPublish: (topic, message) => messaging.onPublish(topic, message),
  });
  const ours = graph.all("Dataset").map(({ inputs }) => [inputs.datasetId, inputs.location]);
  const bigquery = await startBigQuery({
    ...common,
    hasReservation,
    datasets: { ...Object.fromEntries(ours), ...datasets },
  });
  const workflows = await startWorkflows({
    ...common,
    workflows: workflowsIn(graph),
    hostFor: (execution) => workflowHost(execution, functions, platform),
  });
  const vertex = await startVertex({
    ...common,
    async read(uri) {
      const resource = { kind: "bucket", name: bucketOf(uri) ?? "" } as const;
      const mayRead = allows({ caller: agent("aiplatform"), permission: "storage.objects.get", resource });
      return mayRead ? storage.get(uri) : undefined;
    },
  });

  const repositories = graph.all("Repository").map(({ inputs }) => inputs.repositoryId);
  const registry = await startArtifactRegistry({ ...common, repositories });
  const { builds, logging } = await startCloudBuild({ ...common, read: (uri) => storage.get(uri), registry });

  for (const { inputs } of graph.all("BucketObject")) {
    storage.put(`gs://${inputs.bucket}/${inputs.name}`, readFileSync(inputs.source.path));
  }
  return { storage, pubsub, bigquery, workflows, vertex, registry, builds, logging };
}
