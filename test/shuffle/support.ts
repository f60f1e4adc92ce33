import { createHash } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, onTestFinished } from "vitest";
import { LIMITS } from "../../functions/shuffle/limits.js";
import { shuffleOutcome } from "../../functions/shuffle/outcome.js";
import { shuffle } from "../../functions/shuffle/pipeline.js";
import { collect } from "../../shared/collections/index.js";
import type { Json } from "../../shared/ports/json.js";
import { encodeExample } from "../../shared/tfrecord/index.js";
import { worldOf } from "../simulation/simulate.js";
import type { World } from "../simulation/world.js";
import { fileOf, recordsIn } from "../tfrecord/support.js";

export type Files = Record<string, string | Uint8Array>;
export type Options = Record<string, Json>;

export const REQUEST = { pipeline: "shuffle", inputPatternList: "/source/*", outputPatternPrefix: "/output/train" };
export const CONFIG = { outputDatasetConfigPbtxt: "/output/train.pbtxt", outputDatasetName: "HG001" };

/** Limits under which a few kilobytes take every path that a terabyte would. */
export const TINY: Partial<typeof LIMITS> = {
  spillBytes: 2000,
  rangeBytes: { least: 1500, most: 3000 },
  scatterBytes: { least: 6000, most: 12_000 },
  filesPerTask: 8,
  mergeWidth: 3,
  largeRecordBytes: 300,
  blockBytes: 700,
};

const USUAL = { ...LIMITS };

/** Changes the limits until the current test ends. */
export function limitTo(limits: Partial<typeof LIMITS>): void {
  Object.assign(LIMITS, limits);
  onTestFinished(() => void Object.assign(LIMITS, USUAL));
}

export const noise = (seed: number, outputLength: number): Buffer =>
  createHash("shake128", { outputLength }).update(String(seed)).digest();

export const example = (id: number, label: number | bigint = id % 3, size = 20): Buffer =>
  encodeExample({ id: { int64: [id] }, label: { int64: [label] }, image: { bytes: [noise(id, size)] } });

/** Every seventh is a large record under the tiny limits. */
export const examples = (count: number, first = 0): Buffer[] =>
  Array.from({ length: count }, (_, at) => example(first + at, undefined, at % 7 ? 20 : 400));

export const gzipped = (records: Array<Buffer | string>): Buffer => gzipSync(fileOf(records));

export const info = (shape: number[], version = "1.6.0"): string =>
  JSON.stringify({ version, shape, channels: [1, 2] });

export function inHashOrder(records: Buffer[], salt = ""): Buffer[] {
  const keyed = records.map((record) => ({ record, key: createHash("sha1").update(salt).update(record).digest() }));
  return keyed.sort((a, b) => a.key.compare(b.key)).map(({ record }) => record);
}

/** Compares long lists of records faster than a deep comparison does. */
export const asHex = (records: Buffer[]): string[] => records.map((record) => record.toString("hex"));

/** The real workflow and functions, over storage in memory. */
export class Bench {
  private constructor(readonly world: World) {}

  static async with(objects: Files): Promise<Bench> {
    return new Bench(await worldOf({ pipelines: [shuffle], objects }));
  }

  async run(options: Options = {}) {
    const { outcome, error, reused } = await this.world.run({ ...REQUEST, ...options });
    expect(error).toBeUndefined();
    expect(this.world.problems).toEqual([]);
    return { ...shuffleOutcome.parse(outcome), reused };
  }

  async refusal(options: Options = {}) {
    const { error } = await this.world.run({ ...REQUEST, ...options });
    expect(error?.kind, error?.message).toBe("input");
    return error;
  }

  /** What is in /output, apart from hidden files. */
  async output(): Promise<Record<string, Buffer>> {
    const files: Record<string, Buffer> = {};
    for await (const { uri } of this.world.objects.list("/output")) {
      if (!uri.includes("/.")) files[uri.slice("/output/".length)] = await this.world.objects.read(uri);
    }
    return files;
  }

  async shardFiles(prefix = "train"): Promise<Buffer[]> {
    return Object.entries(await this.output()).flatMap(([name, bytes]) =>
      name.startsWith(`${prefix}-`) ? [bytes] : [],
    );
  }

  /** Each shard's records, as zlib unpacks them: it checks the combined CRC. */
  async shards(prefix?: string): Promise<Buffer[][]> {
    return Promise.all((await this.shardFiles(prefix)).map((bytes) => recordsIn(gunzipSync(bytes))));
  }

  async scratch(folder: string): Promise<number[]> {
    const all = await collect(this.world.objects.list("/scratch"));
    return all.filter(({ uri }) => uri.includes(`/${folder}/`)).map(({ size }) => size);
  }
}
