import { z } from "zod";
import { digest } from "../../../shared/digest/index.js";
import { join } from "../../../shared/locations/index.js";
import { gate, listVersions, publishVersion } from "../../../shared/registry/index.js";
import { listedFile } from "../../../shared/runs/manifest.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { staged, VERSION_FILES } from "../files.js";
import { versionMetrics } from "../outcome.js";
import { judge, waysForward } from "../quality/gates.js";
import { embeddingsRequest } from "../request.js";
import { buildLookupAndIndex } from "./build-index.js";
import { exportVectors } from "./export.js";
import { load } from "./load.js";

/** Stores the lookup, the index and the exports as one version, which becomes current if it passes every gate. */
export const publish = defineRunStep({
  name: "embeddings-publish",
  title: "Publishing the version",
  memoryMiB: 512,
  timeoutSeconds: 1800,
  reads: ["scratch"],
  writes: ["output"],
  uses: [],
  request: embeddingsRequest,
  result: z.object({
    version: z.string(),
    metrics: versionMetrics,
    gates: z.array(gate),
    files: z.array(listedFile),
    warnings: z.array(z.string()),
  }),

  async run(run, { objects, clock }) {
    const { request } = run;
    const { out, source, method, dimensions, seed, minItemFrequency, maxGroupSize, oversizedGroups } = request;
    const [loaded, { statistics, heldOut }, index] = await Promise.all([
      load.recall(run),
      exportVectors.recall(run),
      buildLookupAndIndex.recallIfRun(run),
    ]);
    const evidence = { statistics, heldOut, check: index?.check };
    const exported = Object.values(VERSION_FILES).filter((name) => name !== VERSION_FILES.names || loaded.namesKey);
    const files = Object.fromEntries([
      ...exported.map((name) => [name, staged(run, name)] as const),
      ...(index?.files.map((name) => [name, join(index.folder, name)] as const) ?? []),
    ]);

    // Latency varies from build to build. A build that gets another verdict is another version.
    const verdicts = judge(evidence, undefined, request).gates.map(({ passed }) => passed);
    const { evalMinRecall, evalMaxLatency, minLift, maxLiftDrop, maxItemDrift, maxZeroVectors } = request;
    const thresholds = [evalMinRecall, evalMaxLatency, minLift, maxLiftDrop, maxItemDrift, maxZeroVectors];
    const published = await publishVersion(objects, out, {
      key: digest([loaded.key, loaded.namesKey, loaded.tested, method, dimensions, seed, thresholds, verdicts]),
      pipeline: request.pipeline,
      run: run.ref.id,
      created: new Date(clock.nowMs()).toISOString(),
      files,
      inputs: { source, rows: loaded.key, method, dimensions, seed, minItemFrequency, maxGroupSize, oversizedGroups },
      metrics: {
        items: statistics.items,
        dimensions: statistics.dimensions,
        ...heldOut,
        ...(index && "metrics" in index.check && index.check.metrics),
      },
      judge: (current) => judge(evidence, current, request).gates,
    });

    const baseline = (await listVersions(objects, out)).find(({ version }) => version === published.baseline);
    const warnings = [...judge(evidence, baseline, request).warnings, ...waysForward(published, out)];
    return { ...published, metrics: versionMetrics.parse(published.metrics), warnings };
  },
});
