import { z } from "zod";
import { grouped, option } from "../../shared/define/options.js";
import { commonOptions } from "../../shared/define/pipeline.js";
import { originalOptions } from "./original-flags.js";

const METHODS = ["balanced-svd", "svd", "pmi-als", "bqml"] as const;
const DEFAULT_METHOD = "balanced-svd";

const text = z.string().min(1);
const share = z.number().min(0).max(1);
const name = (description: string): z.ZodOptional<z.ZodString> =>
  option(text.optional(), { description, placeholder: "NAME" });

export const embeddingsRequest = z
  .strictObject({
    pipeline: z.literal("embeddings"),
    source: option(text, {
      description:
        "Rows of a group and an item: CSV, TSV, JSON Lines, Parquet, one basket a line, a DuckDB file or bq://PROJECT.DATASET.TABLE.",
      location: true,
    }),
    out: option(text, {
      description: "The folder for the versions and the report.",
      placeholder: "DIR",
      location: true,
    }),
    groupColumn: name("The column for the playlist, basket or user, if its name is not a usual one."),
    itemColumn: name("The column for the song, product or film, if its name is not a usual one."),
    minItemFrequency: option(z.int().min(1).default(15), {
      description: "Leave out an item that is in fewer groups than this.",
    }),
    maxGroupSize: option(z.int().min(2).default(100), { description: "Take at most this many items of a group." }),
    dimensions: option(z.int().min(2).max(200).default(50), { description: "How many numbers a vector has." }),
    method: option(z.enum(METHODS).default(DEFAULT_METHOD), {
      description: "How the vectors are trained. bqml needs a stack and a BigQuery reservation.",
    }),
    itemNames: option(text.optional(), {
      description: "A table of ids and titles, for the report and for matches.",
      placeholder: "FILE",
      location: true,
    }),
    seed: option(z.int().default(0), { description: "Another seed trims, holds out and starts training differently." }),

    ...grouped("Reading", {
      layout: option(z.enum(["auto", "rows", "baskets"]).default("auto"), {
        description: "Whether a line of text holds a group and an item, or a whole basket's items.",
      }),
      oversizedGroups: option(z.enum(["trim", "drop"]).default("trim"), {
        description: "What becomes of a group above --max-group-size: a seeded sample is kept, or none of it.",
      }),
      table: name("The table to read, when the source is a DuckDB database."),
      sheet: name("The sheet to read, when the source is a workbook."),
      nameColumn: name("The column of --item-names that holds the titles."),
    }),

    ...grouped("Gates", {
      evalMinRecall: option(share.default(0.8), {
        description: "The least share of the exact 20 nearest items that the index must find.",
      }),
      evalMaxLatency: option(z.number().min(0).default(0.01), {
        description: "The longest that a query may take, on average.",
        placeholder: "SECONDS",
      }),
      evaluationGroups: option(z.int().min(0).max(100_000).default(5000), {
        description: "Hold one item out of this many groups, to measure the hit rate. 0 saves the second training.",
      }),
      minLift: option(z.number().min(0).optional(), {
        description: "Refuse a version whose hit rate is less than this many times that of offering popular items.",
      }),
      maxLiftDrop: option(share.default(0.2), {
        description: "Refuse a version whose lift is clearly below the current one's, by more than this share.",
      }),
      maxItemDrift: option(share.default(0.5), {
        description:
          "Refuse a version whose count of items differs from the current one's by more than this share of the larger.",
      }),
      maxZeroVectors: option(share.default(0.01), {
        description: "Refuse a version in which more than this share of the vectors are all zeros.",
      }),
    }),
    ...grouped("The original's options", originalOptions),
    ...commonOptions,
  })
  .superRefine((request, context) => {
    const refuse = (message: string, fix: string): void =>
      context.addIssue({ code: "custom", message, params: { fix } });
    const { groupColumn, itemColumn } = request;
    if (groupColumn && groupColumn === itemColumn) {
      refuse(`--group-column and --item-column are both "${groupColumn}"`, "Name two different columns.");
    }
    if (request.layout === "baskets" && (groupColumn || itemColumn)) {
      refuse("A file of baskets has no columns to name", "Leave out --layout, or --group-column and --item-column.");
    }
    if (request.nameColumn && !request.itemNames) refuse("--name-column needs its table", "Add --item-names.");
    if (request.minLift !== undefined && request.evaluationGroups === 0) {
      refuse("--min-lift needs held-out items, and --evaluation-groups 0 leaves none", "Leave one of them out.");
    }
  });

export type EmbeddingsRequest = z.infer<typeof embeddingsRequest>;
