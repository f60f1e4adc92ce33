import { z } from "zod";
import { flagOf, grouped, option } from "../../shared/define/options.js";
import { commonOptions } from "../../shared/define/pipeline.js";
import { DATASET_NAMES } from "./datasets/index.js";
import { imageOptions, tableOptions } from "./encoders/options.js";
import { checkShares } from "./plan/shares.js";
import { NO_COLUMN } from "./source/roles.js";
import { transcriptionOptions } from "./transcription/options.js";

const text = z.string().min(1);
const share = z.number().min(0).max(1);
const column = (holds: string): z.ZodOptional<z.ZodString> =>
  option(text.optional(), { description: `The manifest's column for ${holds}.`, placeholder: "NAME" });

/** The options that only one encoder reads. */
const OWN_OPTIONS = { transcription: transcriptionOptions, image: imageOptions, table: tableOptions };
const MANIFEST_OPTIONS = ["idColumn", "pathColumn", "labelColumn", "groupColumn", "splitColumn", "sheet"] as const;

export const splitRequest = z
  .strictObject({
    pipeline: z.literal("split"),
    manifest: option(text, {
      description:
        "A table with the columns id and path, and optionally notes, contours, label, group and split. With --dataset, that dataset's folder.",
      location: true,
    }),
    destination: option(text, {
      description: "The folder for train/, validation/, test/ and the report.",
      placeholder: "DIR",
      location: true,
    }),
    out: option(text.optional(), { description: "Another name for --destination.", placeholder: "DIR" }),
    encoder: option(text.optional(), {
      description:
        "What turns a row into a record: transcription, image, table, bytes, the path of your own module, or the name of one that a stack has bundled.",
      placeholder: "NAME|MODULE",
      location: true,
      orName: true,
    }),
    dataset: option(z.enum(DATASET_NAMES).optional(), {
      description: "Read this dataset's own folder layout in place of a manifest, and encode it for transcription.",
    }),
    batchSize: option(z.int().min(1).optional(), {
      description: "The most records in a file. Unless given, 5 for transcription, and about 100 MB of them otherwise.",
    }),
    trainPercent: option(share.default(0.8), { description: "The share for training, from 0 to 1." }),
    validationPercent: option(share.default(0.1), {
      description: "The share for validation, from 0 to 1. The rest, if any, is for testing.",
    }),
    splitSeed: option(z.int().default(0), { description: "Another seed gives other splits." }),
    exactShares: option(z.boolean().default(false), {
      description: "Meet the shares as closely as a small set allows. Adding rows can then move others.",
    }),
    maxLoss: option(share.optional(), {
      description:
        "Fail when more than this share of the rows is missing, undecodable or invalid. Unless given, 0.1, though a small set may lose 10 rows, up to half.",
    }),

    ...grouped("Manifests", {
      idColumn: column("each row's id"),
      pathColumn: column("each row's file"),
      labelColumn: column("the label"),
      groupColumn: column("what must stay within one split, or none to ignore groups"),
      splitColumn: column("a given split, or none to ignore given splits"),
      sheet: option(text.optional(), { description: "The workbook's sheet to read.", placeholder: "NAME" }),
    }),
    ...grouped("The transcription encoder", transcriptionOptions),
    ...grouped("The image encoder", imageOptions),
    ...grouped("The table encoder", tableOptions),
    ...grouped("As in basic-pitch", {
      source: option(text.optional(), { description: "Another name for the argument.", placeholder: "PATH" }),
      timestamped: option(z.boolean().default(false), {
        description: "Write into a subfolder named for the time in Unix seconds, and keep earlier results.",
      }),
      runner: option(text.optional(), { description: "DirectRunner, which changes nothing.", placeholder: "NAME" }),
    }),
    splitsFolder: option(z.string().optional(), { description: "From the destination to the splits.", hidden: true }),
    ...commonOptions,
  })
  .superRefine((request, context) => {
    const refuse = (message: string, fix: string): void =>
      context.addIssue({ code: "custom", message, params: { fix } });
    checkShares(request, refuse);
    if (request.resize && request.maxSide) refuse("--resize and --max-side are both given", "Give one of them.");
    if (request.dataset && !["transcription", undefined].includes(request.encoder)) {
      refuse(`--dataset is for the transcription encoder, not ${request.encoder}`, "Leave out --encoder.");
    }
    for (const name of request.dataset ? MANIFEST_OPTIONS : []) {
      const isIgnoring = request[name] === NO_COLUMN && (name === "groupColumn" || name === "splitColumn");
      if (request[name] === undefined || isIgnoring) continue;
      refuse(
        `${flagOf(name)} is for a manifest, and --dataset reads none`,
        "Leave it out, or list the tracks in a manifest of your own.",
      );
    }
  });

export type SplitRequest = z.infer<typeof splitRequest>;

/** The options that the request's encoder does not read. One is `given` when it differs from its default. */
export function foreignOptions(request: SplitRequest): Array<{ name: string; encoder: string; given: boolean }> {
  const values: Record<string, unknown> = request;
  return Object.entries(OWN_OPTIONS)
    .filter(([encoder]) => encoder !== request.encoder)
    .flatMap(([encoder, options]) =>
      Object.entries<z.ZodType>(options).map(([name, schema]) => {
        const given = JSON.stringify(values[name]) !== JSON.stringify(schema.parse(undefined));
        return { name, encoder, given };
      }),
    );
}
