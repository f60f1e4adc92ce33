/** manifest.json and index.csv. They list every id, so they are written as they are read from the ledgers. */
import { z } from "zod";
import { StoredFormat } from "../../../shared/stored/index.js";
import { SPLITS, type Split } from "../encoders/encoder.js";
import { featureSpec } from "../records/spec.js";
import type { RecordFile } from "./record-files.js";

const FORMAT = 1;

const head = z.object({
  encoder: z.string(),
  features: z.record(z.string(), featureSpec),
  /** The image encoder's labels, in the order of their numbers. */
  classes: z.array(z.string()).optional(),
  splitSeed: z.int(),
});
export type ManifestHead = z.infer<typeof head>;

/** A file's ids are in the order of its records. */
const file = z.object({
  path: z.string(),
  split: z.enum(SPLITS),
  records: z.int(),
  bytes: z.int(),
  ids: z.array(z.string()),
});

export const recordManifests = new StoredFormat("manifest of records", FORMAT, head.extend({ files: z.array(file) }));

export async function* manifestJson(
  fields: ManifestHead,
  files: Record<Split, RecordFile[]>,
  idsOf: (split: Split) => AsyncIterable<string[]>,
): AsyncGenerator<string> {
  yield `${JSON.stringify({ format: FORMAT, ...fields }, null, 2).slice(0, -2)},\n  "files": [`;
  let separator = "\n";
  for (const split of SPLITS) {
    const waiting = files[split].values();
    let left = 0;
    for await (const ids of idsOf(split)) {
      let text = "";
      for (const id of ids) {
        if (left === 0) {
          const { path, records, size } = waiting.next().value as RecordFile;
          text += `${separator}    ${JSON.stringify({ path, split, records, bytes: size }).slice(0, -1)},"ids":[`;
          [left, separator] = [records, ",\n"];
        }
        text += JSON.stringify(id) + (--left === 0 ? "]}" : ",");
      }
      yield text;
    }
  }
  yield "\n  ]\n}\n";
}

/** Programs read this, so an id is quoted where it must be and is otherwise exactly itself. */
export async function* indexCsv(batches: AsyncIterable<string[]>): AsyncGenerator<string> {
  const cell = (id: string): string => (/[",;\t\r\n]/.test(id) ? `"${id.replaceAll('"', '""')}"` : id);
  yield "track_id\n";
  for await (const ids of batches) yield ids.map((id) => `${cell(id)}\n`).join("");
}
