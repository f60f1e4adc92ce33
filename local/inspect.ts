/** Counting, verifying and printing TFRecords, without TensorFlow. */
import { type ClassCounts, ClassTally } from "../functions/shuffle/classes.js";
import { expandAll } from "../functions/shuffle/inputs/patterns.js";
import { labelOf } from "../functions/shuffle/sorting/entry.js";
import { objectSource, readStart } from "../shared/archives/index.js";
import { InputError } from "../shared/errors/index.js";
import type { ObjectInfo, ObjectReader } from "../shared/ports/objects.js";
import {
  type Compression,
  compressionOf,
  type Damage,
  HEADER_BYTES,
  previewRecord,
  type RecordPreview,
  readFrames,
  recordOf,
} from "../shared/tfrecord/index.js";
import { toLocation } from "./home.js";
import { localObjects } from "./ports.js";

export { classTable } from "../functions/shuffle/summary.js";
export { ClassTally };

export interface InspectOptions {
  /** How many records to give, over all the files. By default, one. */
  show?: number;
  /** How many records to pass over before those. */
  skip?: number;
  /** Gives every value whole, where otherwise long ones are cut short. */
  full?: boolean;
  /** Where relative paths start. By default, the working folder. */
  cwd?: string;
  signal?: AbortSignal;
}

export interface InspectedFile extends ClassCounts {
  file: string;
  compression: Compression;
  bytes: number;
  /** The records that are sound, and their size with their framing. */
  records: number;
  uncompressedBytes: number;
  /** How many places are damaged, and the first hundred of them. */
  damaged: number;
  damage: Damage[];
  /** Numbered from 1 in their file. */
  shown: Array<{ record: number } & RecordPreview>;
}

const DAMAGE_LISTED = 100;

/** Reads to its end each file that the paths, folders or patterns name. Damage is in the result, and is no error. */
export async function* inspect(
  patterns: readonly string[],
  options: InspectOptions = {},
): AsyncGenerator<InspectedFile> {
  const { show = 1, skip = 0 } = options;
  for (const [name, value] of Object.entries({ show, skip })) {
    if (Number.isInteger(value) && value >= 0) continue;
    throw new InputError("bad-request", `--${name} must be a whole number, at least 0`, {
      fix: `Give one, as in --${name} 3.`,
    });
  }
  const objects = localObjects();
  let before = 0;
  for (const file of await expandAll(
    objects,
    patterns.map((pattern) => toLocation(pattern, options.cwd)),
  )) {
    const inspected = await inspectFile(objects, file, { ...options, show, skip: skip - before });
    before += inspected.records;
    yield inspected;
  }
}

async function inspectFile(
  objects: ObjectReader,
  { uri, size }: ObjectInfo,
  { show, skip, full, signal }: InspectOptions & { show: number; skip: number },
): Promise<InspectedFile> {
  const source = objectSource(objects, uri);
  const compression = compressionOf(await readStart(source, HEADER_BYTES));
  const found = { records: 0, uncompressedBytes: 0, damaged: 0, damage: [] as Damage[] };
  const onDamage = (damage: Damage): void => {
    if (found.damaged++ < DAMAGE_LISTED) found.damage.push(damage);
  };
  const classes = new ClassTally();
  const shown: InspectedFile["shown"] = [];
  for await (const frames of readFrames(source, { compression, onDamage })) {
    signal?.throwIfAborted();
    for (const frame of frames) {
      found.records++;
      found.uncompressedBytes += frame.length;
      classes.add(labelOf(frame));
      if (found.records <= skip || found.records > skip + show) continue;
      shown.push({ record: found.records + found.damaged, ...previewRecord(recordOf(frame), full) });
    }
  }
  return { file: uri, compression, bytes: size, ...found, ...classes.toJSON(), shown };
}
