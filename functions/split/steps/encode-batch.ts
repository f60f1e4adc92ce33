import { randomUUID } from "node:crypto";
import { pMapIterable } from "p-map";
import { z } from "zod";
import { join } from "../../../shared/locations/index.js";
import { defineTask } from "../../../shared/runs/tasks.js";
import { type Encoder, SPLITS } from "../encoders/encoder.js";
import { openEncoder } from "../encoders/index.js";
import { bytesOf, type Drop, dropLine, type Entry, parseEntry } from "../plan/entries.js";
import { surveyLocation, surveys } from "../plan/survey.js";
import { type Encoded, encodeRow } from "../records/encode-row.js";
import { type Ledger, ledgers } from "../records/ledger.js";
import { part, sample, writeParts } from "../records/parts.js";
import { FeatureUses, featureUse } from "../records/spec.js";
import { kindTally, Tallies } from "../records/tallies.js";
import { splitRequest } from "../request.js";

/** The most bytes of input that a task has under way at once, unless one row has more. */
const AHEAD_BYTES = 16e6;

const receipt = z.object({
  split: z.enum(SPLITS),
  ledger: z.string(),
  parts: z.array(part),
  samples: z.array(sample),
  features: z.array(featureUse),
  tallies: z.array(kindTally),
});
export type Receipt = z.infer<typeof receipt>;

/** Validates and encodes some rows of one split. */
export const encodeBatch = defineTask({
  name: "split-encode-batch",
  title: "Encoding",
  memoryMiB: 4096,
  timeoutSeconds: 540,
  reads: ["sourceFiles"],
  writes: [],
  uses: [],
  request: splitRequest,
  setup: z.null(),
  /** `rows` is a file of entries. */
  item: z.object({ split: z.enum(SPLITS), rows: z.string() }),
  output: receipt,
  unit: "batches",
  itemsPerTask: 1,

  async run({ items: [item], tick }, run, context): Promise<Receipt> {
    if (!item) throw new Error("A task has one item");
    const { objects } = context;
    const survey = await surveys.read(objects, surveyLocation(run));
    const encoder = await openEncoder(run.request, context, survey);
    const encode = (entry: Entry): Promise<Encoded | Drop> => encodeRow(entry, encoder, objects, survey.content);
    const entries = (await objects.read(item.rows))
      .toString()
      .split("\n")
      .map((line) => parseEntry(line, item.split));
    const ledger: Ledger = { written: [], dropped: [] };
    const [features, tallies] = [new FeatureUses(), new Tallies()];

    async function* records(): AsyncGenerator<Encoded> {
      for await (const result of eachRow(entries, encoder, encode)) {
        if ("reason" in result) {
          ledger.dropped.push(dropLine(result));
          continue;
        }
        const { id, label, group } = result.row;
        ledger.written.push([id, label, group, result.content]);
        for (const use of result.uses) features.add(use);
        for (const [kind, amount] of result.counts) tallies.add({ kind, amount, rows: 1, examples: [id] });
        yield result;
      }
    }

    // Each attempt has a folder of its own, since a user's encoder need not give the same bytes twice.
    const folder = join(run.scratch, "parts", randomUUID());
    const batchSize = run.request.batchSize ?? encoder.batchSize;
    const saveLedger = (): Promise<void> => ledgers.write(objects, join(folder, "ledger.json"), ledger);
    const written = await writeParts(records(), batchSize, objects, folder, saveLedger);
    tick();
    const found = { features: features.all(), tallies: tallies.all() };
    return { split: item.split, ledger: join(folder, "ledger.json"), ...written, ...found };
  },
});

async function* eachRow(
  entries: Entry[],
  encoder: Encoder,
  encode: (entry: Entry) => Promise<Encoded | Drop>,
): AsyncGenerator<Encoded | Drop> {
  const largest = entries.reduce((most, { sizes }) => Math.max(most, bytesOf(sizes)), 1);
  const concurrency = Math.min(encoder.concurrency ?? 1, Math.floor(AHEAD_BYTES / largest));
  if (concurrency > 1) yield* pMapIterable(entries, encode, { concurrency });
  else for (const entry of entries) yield await encode(entry);
}
