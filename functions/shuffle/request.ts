import { z } from "zod";
import { grouped, option } from "../../shared/define/options.js";
import { commonOptions } from "../../shared/define/pipeline.js";
import { MOST_SHARDS } from "./limits.js";
import { originalOptions } from "./original-flags.js";

const text = z.string().min(1);

export const DEFAULT_SHARD_MB = 1000;

export const shuffleRequest = z
  .strictObject({
    pipeline: z.literal("shuffle"),
    inputPatternList: option(z.array(text), {
      description: "The TFRecords to shuffle: files, folders, patterns with *, ? and [...], or NAME@SHARDS.",
      location: true,
      alsoFlag: true,
    }),
    outputPatternPrefix: option(text.optional(), {
      description: "The shards are written as PREFIX-00000-of-00008.tfrecord.gz, and so on.",
      placeholder: "PREFIX",
      location: true,
      writes: true,
    }),
    out: option(text.optional(), {
      description: "In place of a prefix: a folder for the shards and their dataset config.",
      placeholder: "DIR",
      location: true,
    }),
    outputDatasetConfigPbtxt: option(text.optional(), {
      description: "Where to write DeepVariant's dataset config.",
      placeholder: "FILE",
      location: true,
      writes: true,
    }),
    outputDatasetName: option(text.optional(), { description: "The name in the dataset config.", placeholder: "NAME" }),
    seed: option(z.int().optional(), {
      description: "Each seed gives another order. With none, records are in order of their SHA-1.",
    }),
    dropDuplicates: option(z.boolean().default(false), {
      description: "Keep one of each set of records that have the same bytes.",
    }),
    skipCorrupt: option(z.boolean().default(false), {
      description: "Leave out corrupt and truncated records, and count them, in place of failing.",
    }),

    ...grouped("Shards", {
      shards: option(z.int().min(1).max(MOST_SHARDS).optional(), { description: "How many shards to write." }),
      shardSizeMb: option(z.number().min(0.001).optional(), {
        description: `In place of --shards: the most megabytes of uncompressed records in an average shard. With neither, ${DEFAULT_SHARD_MB}.`,
      }),
      compressionLevel: option(z.int().min(0).max(9).default(4), {
        description: "The gzip level, from 0 (none) to 9 (smallest, and slowest). Levels 1 to 4 are one quick method.",
      }),
    }),

    ...originalOptions,
    ...commonOptions,
  })
  .superRefine((request, context) => {
    const refuse = (message: string, fix: string): void =>
      context.addIssue({ code: "custom", message, params: { fix } });
    if (request.inputPatternList.length === 0) refuse("--input-pattern-list is empty", "Name the files to shuffle.");
    if (!request.outputPatternPrefix && !request.out) {
      refuse(
        "--output-pattern-prefix is missing",
        "Say where the shards go, as in --output-pattern-prefix shuffled/training.",
      );
    }
    if (/(^|[/\\])\.{0,2}$/.test(request.outputPatternPrefix ?? "name")) {
      refuse(
        `--output-pattern-prefix ${request.outputPatternPrefix} names a folder`,
        "Add the start of the shards' names, as in shuffled/training, or give the folder as --out.",
      );
    }
    if (request.outputDatasetConfigPbtxt && !request.outputDatasetName) {
      refuse(
        "--output-dataset-config-pbtxt needs --output-dataset-name",
        "Give a name, as in --output-dataset-name HG001.",
      );
    }
    if (request.shards !== undefined && request.shardSizeMb !== undefined) {
      refuse("--shards and --shard-size-mb both set the number of shards", "Leave one of them out.");
    }
  });

export type ShuffleRequest = z.infer<typeof shuffleRequest>;
