/** Loading a pipeline builds all its schemas, so a process that needs one does without the others. */
import type { Pipeline } from "../shared/define/pipeline.js";

const LOADERS = new Map<unknown, () => Promise<Pipeline>>([
  ["images", async () => (await import("../functions/images/pipeline.js")).images],
  ["shuffle", async () => (await import("../functions/shuffle/pipeline.js")).shuffle],
  ["split", async () => (await import("../functions/split/pipeline.js")).split],
  ["embeddings", async () => (await import("../functions/embeddings/pipeline.js")).embeddings],
  ["component", async () => (await import("../functions/component/pipeline.js")).component],
]);

/** The pipeline of that name alone. For any other name, all of them. */
export async function pipelinesFor(name: unknown): Promise<readonly Pipeline[]> {
  const load = LOADERS.get(name);
  return load ? [await load()] : (await import("../functions/index.js")).pipelines;
}
