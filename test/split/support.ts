/** Runs the real workflow and functions in this process, over storage in memory. */
import { parse } from "csv-parse/sync";
import { SPLITS, type Split } from "../../functions/split/encoders/encoder.js";
import { splitOutcome } from "../../functions/split/outcome.js";
import { recordManifests } from "../../functions/split/output/manifest.js";
import { split } from "../../functions/split/pipeline.js";
import { objectSource } from "../../shared/archives/index.js";
import { collect } from "../../shared/collections/index.js";
import type { Json } from "../../shared/ports/json.js";
import type { ObjectReader } from "../../shared/ports/objects.js";
import { decodeExample, type Features, readRecords } from "../../shared/tfrecord/index.js";
import { World } from "../simulation/world.js";

export const OUT = "/output/records";
type Files = Record<string, string | Uint8Array>;

export const numbered = <T>(count: number, make: (at: number) => T): T[] =>
  Array.from({ length: count }, (_none, at) => make(at));

export const csv = (header: string, rows: string[]) => `${[header, ...rows].join("\n")}\n`;

/** A manifest of `count` rows, each with a small file of its own. */
export function someFiles(count: number): Files {
  const rows = numbered(count, (at) => `r${at},files/${at}.bin`);
  const files = numbered(count, (at) => [`files/${at}.bin`, `content ${at}`]);
  return { "manifest.csv": csv("id,path", rows), ...Object.fromEntries(files) };
}

export interface StoredRecord {
  id: string;
  split: Split;
  /** From the destination. */
  path: string;
  features: Features;
}

/** Every record that training would find, whatever the manifest says. */
export async function recordsIn(objects: ObjectReader, folder: string): Promise<StoredRecord[]> {
  const found: StoredRecord[] = [];
  for (const split of SPLITS) {
    for (const { uri } of await collect(objects.list(`${folder}/${split}`))) {
      if (!uri.endsWith(".tfrecord")) continue;
      for await (const record of readRecords(objectSource(objects, uri))) {
        const features = decodeExample(record);
        const id = String((features.id ?? features.file_id)?.bytes?.[0]);
        found.push({ id, split, path: uri.slice(folder.length + 1), features });
      }
    }
  }
  return found;
}

export class Bench {
  readonly world = new World({ pipelines: [split] });
  readonly objects = this.world.objects;

  /** By path under /source. */
  async put(files: Files) {
    for (const [path, content] of Object.entries(files)) await this.objects.write(`/source/${path}`, content);
    return this;
  }

  attempt(options: Record<string, Json> = {}) {
    const request = { manifest: "/source/manifest.csv", destination: OUT, encoder: "bytes", ...options };
    return this.world.run({ pipeline: "split", ...request });
  }

  async run(options: Record<string, Json> = {}) {
    const { outcome, error, reused } = await this.attempt(options);
    if (error) throw new Error(`${error.code}: ${error.message}`);
    const parsed = splitOutcome.parse(outcome);
    const records = await recordsIn(this.objects, parsed.outputs.train.replace(/\/train$/, ""));
    const splits = Object.fromEntries(records.map(({ id, split }) => [id, split]));
    const features = Object.fromEntries(records.map((record) => [record.id, record.features]));
    return { ...parsed, reused, records, splits, features, bench: this };
  }

  async text(name: string) {
    return (await this.objects.read(`${OUT}/${name}`)).toString();
  }

  async rows(name: string): Promise<Array<Record<string, string>>> {
    return parse(await this.text(name), { columns: true });
  }

  manifest() {
    return recordManifests.read(this.objects, `${OUT}/manifest.json`);
  }

  /** The destination's files, apart from the one that names the run. */
  async snapshot() {
    const files = (await collect(this.objects.list(OUT))).filter(({ uri }) => !uri.endsWith("trainyard-manifest.json"));
    return Object.fromEntries(await Promise.all(files.map(async ({ uri }) => [uri, await this.objects.read(uri)])));
  }
}

export const run = async (files: Files, options?: Record<string, Json>) => (await new Bench().put(files)).run(options);

export const runTable = (header: string, rows: string[], options?: Record<string, Json>) =>
  run({ "manifest.csv": csv(header, rows) }, { encoder: "table", ...options });

/** What a request fails with, as "kind code: message. fix". */
export async function failure(files: Files, options?: Record<string, Json>) {
  const { error } = await (await new Bench().put(files)).attempt(options);
  return error ? `${error.kind} ${error.code}: ${error.message}. ${error.fix}` : "no failure";
}
