import { z } from "zod";
import { collect } from "../../../shared/collections/index.js";
import { baseName, join } from "../../../shared/locations/index.js";
import { type PlannedFile, planCommit } from "../../../shared/runs/commit.js";
import type { Run } from "../../../shared/runs/run.js";
import { stage } from "../../../shared/runs/staging.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { csvLines } from "../../../shared/tables/index.js";
import { account } from "../accounts.js";
import { datasetConfig, outdatedConfig } from "../config.js";
import { DROPPED_NAME, INFO_NAME, isShardName, placeOf, REPORT_NAME, SHARD_GLOB, shardName } from "../files.js";
import { filesIn } from "../inputs/patterns.js";
import { measureMixing, sizesOf, summariseMixing } from "../mixing.js";
import type { ShuffleOutcome } from "../outcome.js";
import { drawnClasses, shuffleReport } from "../report.js";
import { shuffleRequest } from "../request.js";
import type { Part } from "../shards/parts.js";
import { freeName, hasOthersInfo, planInfo, stageHashed } from "../side-files.js";
import { warningsAbout } from "../warnings.js";
import { plan } from "./plan.js";
import type { FileDamage } from "./scatter.js";
import { sort } from "./sort.js";
import { writeShard } from "./write-shard.js";

/** Writes the dataset config, the side files and the report, and lists what the commit must move into place. */
export const writeConfig = defineRunStep({
  name: "shuffle-write-config",
  title: "Writing the config and the report",
  memoryMiB: 1024,
  timeoutSeconds: 1800,
  reads: ["output"],
  writes: ["scratch"],
  uses: [],
  request: shuffleRequest,
  result: z.null(),

  async run(run, { objects }) {
    const { request } = run;
    const place = placeOf(request);
    const planned = await plan.recall(run);
    const shards = (await collect(writeShard.outputs(run, "shards"))).flat();
    const { counts, damage } = await account(run, planned.files, shards);
    const mixed = counts.shards > 1 && counts.perClass.length > 0 && sizesOf(counts).size > 1;
    const mixes = mixed ? await measureMixing(allParts(run), counts, drawnClasses(counts)) : [];

    const files: PlannedFile[] = shards.map((shard, index) => ({
      ...shard,
      path: shardName(place, index, shards.length),
    }));
    const info = planned.hasInfo ? await planInfo(run, place) : undefined;
    const hasInfo = planned.hasInfo || (await hasOthersInfo(objects, place));
    const dropped = damage.length > 0 ? await freeName(objects, place, DROPPED_NAME) : undefined;
    const report = await freeName(objects, place, REPORT_NAME);
    const config = request.outputDatasetConfigPbtxt;
    const outcome: ShuffleOutcome = {
      status: "succeeded",
      counts,
      metrics: mixed ? { mixing: summariseMixing(mixes) } : {},
      outputs: {
        shards: join(place.folder, place.part + SHARD_GLOB),
        ...(config && { config }),
        ...(info && { exampleInfo: join(place.folder, INFO_NAME) }),
        ...(dropped && { dropped: join(place.folder, dropped) }),
        report: join(place.folder, report),
      },
      warnings: [
        ...planned.warnings,
        ...warningsAbout(counts, request, hasInfo),
        ...(info?.warnings ?? []),
        ...(await outdatedConfig(objects, request)),
      ],
    };

    if (dropped) files.push(await stage(run, dropped, await droppedCsv(damage)));
    files.push(await stage(run, report, shuffleReport({ request, outcome, mixes, damage })));
    const present = (await filesIn(objects, place.folder)).map(({ uri }) => baseName(uri));
    await planCommit(run, {
      outcome,
      provisional: false,
      files: [...files, ...(info?.files ?? [])],
      requires: info?.requires ?? [],
      elsewhere: config
        ? [{ to: config, ...(await stageHashed(run, "config", datasetConfig(request, counts, counts.records))) }]
        : [],
      replaces: present.filter((name) => isShardName(place, name)),
    });
    return null;
  },
});

async function* allParts(run: Run): AsyncGenerator<Part> {
  for await (const { parts = [] } of sort.outputs(run, "sort")) yield* parts;
}

async function droppedCsv(damage: FileDamage[]): Promise<string> {
  const rows = damage.map(({ uri, record, offset, kind, detail }) => [
    `${uri}#${record}`,
    kind,
    `At uncompressed offset ${offset}, ${detail}`,
  ]);
  return (await collect(csvLines(["id", "reason", "detail"], rows))).join("");
}
