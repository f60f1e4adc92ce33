import "./in-process.js";
import { embeddingsOutcome } from "../../functions/embeddings/outcome.js";
import { embeddings } from "../../functions/embeddings/pipeline.js";
import type { Json } from "../../shared/ports/json.js";
import { worldOf } from "../simulation/simulate.js";

export const OUT = "/output/songs";

/** An installation in this process, with `files` under /source. */
export async function installation(files: Record<string, string>) {
  const objects = Object.fromEntries(Object.entries(files).map(([name, text]) => [`/source/${name}`, text]));
  const world = await worldOf({ pipelines: [embeddings], objects });
  async function run(name: string, options: Record<string, Json> = {}) {
    const request = { pipeline: "embeddings", source: `/source/${name}`, out: OUT, minItemFrequency: 2, dimensions: 4 };
    const { outcome, error } = await world.run({ ...request, ...options });
    if (error) throw Object.assign(new Error(error.message), error);
    return embeddingsOutcome.parse(outcome);
  }
  return { world, run, text: async (uri: string) => (await world.objects.read(uri)).toString() };
}
