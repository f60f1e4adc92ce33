import { randomUUID } from "node:crypto";
import { z } from "zod";
import { join } from "../../../shared/locations/index.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { loadCatalog } from "../filtering/index.js";
import { checkInFreshProcess } from "../load-check/index.js";
import { loadCheck, type Probe } from "../load-check/protocol.js";
import type { Vectors } from "../maths/index.js";
import { embeddingsRequest } from "../request.js";
import { buildIndex } from "../search/index.js";
import { readVectors, vectorsFile } from "../training/stored.js";

const MOST_PROBES = 50;

/** Builds the lookup and the index, and has a fresh process serve from their files. */
export const buildLookupAndIndex = defineRunStep({
  name: "embeddings-build-index",
  title: "Building and checking the index",
  memoryMiB: 8192,
  timeoutSeconds: 1800,
  reads: [],
  writes: ["scratch"],
  uses: [],
  request: embeddingsRequest,
  result: z.object({ folder: z.string(), files: z.array(z.string()), check: loadCheck, warnings: z.array(z.string()) }),

  async run(run, { objects, settings }) {
    const { evalMinRecall: minRecall, seed } = run.request;
    const { ids } = await loadCatalog(run);
    const vectors = await readVectors(objects, vectorsFile(run, "final"));
    // No two builds of a graph are the same, so overlapping attempts must not mix their files.
    const folder = join(run.scratch, `index-${randomUUID()}`);
    const threads = settings.stack ? undefined : settings.workers;
    const { files, warnings } = await buildIndex(objects, folder, ids, vectors, { minRecall, seed, threads });
    const probes = probesOf(ids, vectors);
    const check = await checkInFreshProcess(objects, files, { folder, items: ids.length, probes, seed });
    return { folder, files, check, warnings };
  },
});

/** Items from all through the files, the last among them. */
function probesOf(ids: readonly string[], { dimensions, values }: Vectors): Probe[] {
  const probes: Probe[] = [];
  for (let item = ids.length - 1; item >= 0; item -= Math.ceil(ids.length / MOST_PROBES)) {
    const vector = [...values.subarray(item * dimensions, (item + 1) * dimensions)];
    if (vector.some((value) => value !== 0)) probes.push({ id: ids[item] ?? "", vector });
  }
  return probes;
}
