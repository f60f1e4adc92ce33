/** Loading a pipeline builds all its schemas, so a process that needs one does without the others. */
import type { Pipeline } from "../shared/define/pipeline.js";

const LOADERS = new Map<unknown, () => Promise<Pipeline>>([
  ["images", async () => (await import("./images/pipeline.js")).images],
  ["shuffle", async () => (await import("./shuffle/pipeline.js")).shuffle],
  ["split", async () => (await import("./split/pipeline.js")).split],
  ["embeddings", async () => (await import("./embeddings/pipeline.js")).embeddings],
  ["component", async () => (await import("./component/pipeline.js")).component],
]);

/** The pipeline of that name alone. For any other name, all of them. */
export async function pipelinesFor(name: unknown): Promise<readonly Pipeline[]> {
  const load = LOADERS.get(name);
  return load ? [await load()] : (await import("./index.js")).pipelines;
}
