import { z } from "zod";
import { collect, sum } from "../../../shared/collections/index.js";
import { baseName, join } from "../../../shared/locations/index.js";
import { type PlannedFile, planCommit } from "../../../shared/runs/commit.js";
import type { Run } from "../../../shared/runs/run.js";
import { defineRunStep } from "../../../shared/runs/steps.js";
import { csvLines } from "../../../shared/tables/index.js";
import { ClassTally } from "../classes.js";
import { datasetConfig, outdatedConfig } from "../config.js";
import { filesIn } from "../inputs/patterns.js";
import { measureMixing, type ShardMix, sizesOf } from "../mixing.js";
import { DROPPED_NAME, INFO_NAME, isShardName, placeOf, REPORT_NAME, SHARD_GLOB, shardName } from "../names.js";
import type { ShuffleCounts, ShuffleOutcome } from "../outcome.js";
import { drawnClasses, shuffleReport } from "../report.js";
import { type ShuffleRequest, shuffleRequest } from "../request.js";
import type { Part } from "../shards/parts.js";
import { freeName, hasOthersInfo, planInfo, stage } from "../side-files.js";
import { warningsAbout } from "../warnings.js";
import { allScattered, plan } from "./plan.js";
import type { FileDamage } from "./scatter.js";
import { sort } from "./sort.js";
import { writeShard } from "./write-shard.js";

const DROPPED_ROWS = 10_000;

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

    if (dropped) files.push({ path: dropped, ...(await stage(run, DROPPED_NAME, await droppedCsv(damage))) });
    files.push({
      path: report,
      ...(await stage(run, REPORT_NAME, shuffleReport({ request, outcome, mixes, damage }))),
    });
    const present = (await filesIn(objects, place.folder)).map(({ uri }) => baseName(uri));
    await planCommit(run, {
      outcome,
      provisional: false,
      files: [...files, ...(info?.files ?? [])],
      requires: info?.requires ?? [],
      elsewhere: config
        ? [{ to: config, ...(await stage(run, "config", datasetConfig(request, counts, counts.records))) }]
        : [],
      replaces: present.filter((name) => isShardName(place, name)),
    });
    return null;
  },
});

async function* allParts(run: Run): AsyncGenerator<Part> {
  for await (const { parts = [] } of sort.outputs(run, "sort")) yield* parts;
}

async function account(
  run: Run<ShuffleRequest>,
  files: number,
  shards: Array<{ size: number }>,
): Promise<{ counts: ShuffleCounts; damage: FileDamage[] }> {
  const damage: FileDamage[] = [];
  let [sound, corrupt, truncated] = [0, 0, 0];
  for await (const scattered of allScattered(run)) {
    sound += scattered.records;
    corrupt += scattered.damaged.corrupt;
    truncated += scattered.damaged.truncated;
    damage.push(...scattered.damage.slice(0, DROPPED_ROWS - damage.length));
  }
  const classes = new ClassTally();
  let [distinct, records, uncompressedBytes] = [0, 0, 0];
  for await (const sorted of sort.outputs(run, "sort")) {
    distinct += sorted.distinct.records;
    for (const part of sorted.parts ?? []) {
      classes.addAll(part.classes);
      records += part.records;
      uncompressedBytes += part.object.size * part.object.times;
    }
  }
  const expected = run.request.dropDuplicates ? distinct : sound;
  if (records !== expected) throw new Error(`The shards hold ${records} records, and should hold ${expected}`);
  const counts = {
    files,
    read: sound + corrupt + truncated,
    records,
    leftOut: { duplicate: sound - records, corrupt, truncated },
    duplicates: sound - distinct,
    shards: shards.length,
    bytes: sum(shards.map(({ size }) => size)),
    uncompressedBytes,
    ...classes.toJSON(),
  };
  return { counts, damage };
}

function summariseMixing(mixes: ShardMix[]): ShuffleOutcome["metrics"]["mixing"] {
  return {
    mean: sum(mixes.map(({ distance }) => distance)) / mixes.length,
    worst: mixes.reduce((worst, { distance }) => Math.max(worst, distance), 0),
    byChance: sum(mixes.map(({ chance }) => chance)) / mixes.length,
  };
}

async function droppedCsv(damage: FileDamage[]): Promise<string> {
  const rows = damage.map(({ uri, record, offset, kind, detail }) => [
    `${uri}#${record}`,
    kind,
    `At uncompressed offset ${offset}, ${detail}`,
  ]);
  return (await collect(csvLines(["id", "reason", "detail"], rows))).join("");
}
