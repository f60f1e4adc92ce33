/** Vertex AI in memory. Like the real one it takes no request id, so every call that arrives makes something new. */
import type { Operation, ServingEndpoint, Vertex } from "../../shared/ports/vertex.js";
import { gate } from "./gate.js";
import type { Invocation } from "./invocation.js";

const OPERATION_MS = 10_000;
const JOB_MS = 200_000;

export class VertexState {
  /** By name. A dataset holds the label of each of its images. */
  readonly datasets = new Map<string, { key: string; labels: string[] }>();
  readonly jobs = new Map<string, { key: string; dataset: string; budgetMilliNodeHours: number; endMs: number }>();
  readonly endpoints = new Map<string, ServingEndpoint>();
  readonly operations: Array<{ operation: Operation; endMs: number; effect(): void }> = [];
}

const nameWith = (things: Map<string, { key: string }>, key: string): string | undefined =>
  [...things].find(([, thing]) => thing.key === key)?.[0];

export function vertexOf(invocation: Invocation): Vertex {
  const { timeline, objects, vertex } = invocation.world;
  const { datasets, jobs, endpoints, operations } = vertex;
  const { read: ask, buy } = gate(invocation, "vertex");

  const read = <T>(look: () => T): Promise<T> =>
    ask(() => {
      for (const { operation, endMs, effect } of operations) {
        if (operation.done || endMs > timeline.nowMs) continue;
        operation.done = true;
        effect();
      }
      return structuredClone(look());
    });

  function begin(resource: string, effect = (): void => {}, isImport = false): Operation {
    const operation = { name: `operations/${operations.length}`, resource, isImport, done: false, partialFailures: [] };
    operations.push({ operation, endMs: timeline.nowMs + OPERATION_MS, effect });
    return { ...operation };
  }

  function serve(
    name: string,
    change: (deployed: ServingEndpoint["deployed"]) => ServingEndpoint["deployed"],
  ): Operation {
    return begin(name, () => endpoints.set(name, { name, deployed: change(endpoints.get(name)?.deployed ?? []) }));
  }

  return {
    findDataset: (key) => read(() => nameWith(datasets, key)),
    createDataset: ({ key }) =>
      buy("dataset", () => {
        const name = `datasets/${datasets.size}`;
        datasets.set(name, { key, labels: [] });
        return begin(name);
      }),
    countImages: (dataset) => read(() => datasets.get(dataset)?.labels.length),
    async importImages(dataset, csv) {
      const labels = String(await objects.read(csv)).match(/[^,\n]+$/gm) ?? [];
      return buy("import", () => begin(dataset, () => Object.assign(datasets.get(dataset) ?? {}, { labels }), true));
    },

    findJob: (key) => read(() => nameWith(jobs, key)),
    createJob: (job) =>
      buy("job", () => {
        const name = `trainingPipelines/${jobs.size}`;
        jobs.set(name, { ...job, endMs: timeline.nowMs + JOB_MS });
        return name;
      }),
    job: (name) =>
      read(() => {
        const job = jobs.get(name);
        if (!job || job.endMs > timeline.nowMs) return job && { state: "running" };
        const { budgetMilliNodeHours } = job;
        const model = name.replace("trainingPipelines", "models");
        return { state: "succeeded", model, budgetMilliNodeHours, costMilliNodeHours: budgetMilliNodeHours };
      }),
    evaluation: (model) =>
      read(() => {
        const job = jobs.get(model.replace("models", "trainingPipelines"));
        const labels = [...new Set(datasets.get(job?.dataset ?? "")?.labels)].sort();
        const rows = labels.map((truth) => labels.map((answer) => (truth === answer ? 10 : 0)));
        const scores = labels.map((label) => ({ label, precision: 1, recall: 1, exact: true }));
        return { auPrc: 1, logLoss: 0, confusion: { labels, rows }, scores };
      }),

    endpoint: (key) => read(() => endpoints.get(`endpoints/${key}`)),
    createEndpoint: ({ key }) => buy("endpoint", () => serve(`endpoints/${key}`, (deployed) => deployed)),
    deploy: (endpoint, model) =>
      buy("deployment", () => {
        const added = { id: String(operations.length), model, trafficPercent: 100 };
        return serve(endpoint, (deployed) => [...deployed.map((one) => ({ ...one, trafficPercent: 0 })), added]);
      }),
    undeploy: (endpoint, id) =>
      buy("undeployment", () => serve(endpoint, (deployed) => deployed.filter((one) => one.id !== id))),

    operation: (name) => read(() => operations.find(({ operation }) => operation.name === name)?.operation),
    operations: (resource) =>
      read(() => operations.map((one) => one.operation).filter((one) => one.resource === resource)),
  };
}
