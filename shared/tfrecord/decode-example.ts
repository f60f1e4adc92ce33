import { DELIMITED, FIXED32, malformed, tag, VARINT, WireReader } from "./wire.js";

/** At most one list is present. Bytes are views of the record. */
export interface Feature {
  bytes?: Buffer[];
  float?: number[];
  int64?: bigint[];
}

export type Features = Record<string, Feature>;

/** An Example is a SequenceExample with no lists: its features have the context's place on the wire. */
export interface SequenceExample {
  context: Features;
  featureLists: Record<string, Feature[]>;
}

/** Adds a repeated number field's values, whether they are packed, unpacked, or both. */
export function readNumbers<T>(
  message: WireReader,
  field: number,
  type: number,
  read: (from: WireReader) => T,
  into: T[],
): T[] {
  while (message.more) {
    const fieldTag = message.uint();
    if (fieldTag === tag(field, type)) into.push(read(message));
    else if (fieldTag !== tag(field, DELIMITED)) message.skip(fieldTag);
    else for (const run = message.nested(); run.more; ) into.push(read(run));
  }
  return into;
}

export const readFloat = (from: WireReader): number => from.float();
export const readInt64 = (from: WireReader): bigint => from.int64();

function readFeature(message: WireReader | undefined): Feature {
  let feature: Feature = {};
  while (message?.more) {
    const fieldTag = message.uint();
    if (fieldTag === tag(1, DELIMITED)) {
      const bytes = feature.bytes ?? [];
      for (const value of message.nested().each(1)) bytes.push(value.bytes.subarray(value.at, value.end));
      feature = { bytes };
    } else if (fieldTag === tag(2, DELIMITED)) {
      feature = { float: readNumbers(message.nested(), 1, FIXED32, readFloat, feature.float ?? []) };
    } else if (fieldTag === tag(3, DELIMITED)) {
      feature = { int64: readNumbers(message.nested(), 1, VARINT, readInt64, feature.int64 ?? []) };
    } else message.skip(fieldTag);
  }
  return feature;
}

function readEntry(entry: WireReader): { key?: WireReader; value?: WireReader } {
  let key: WireReader | undefined;
  let value: WireReader | undefined;
  while (entry.more) {
    const fieldTag = entry.uint();
    if (fieldTag === tag(1, DELIMITED)) key = entry.nested();
    else if (fieldTag === tag(2, DELIMITED)) value = entry.nested();
    else entry.skip(fieldTag);
  }
  return { key, value };
}

/** The map in one of the record's fields. The last of two equal keys wins. */
function readMap<T>(record: Uint8Array, field: number, readValue: (value?: WireReader) => T): Record<string, T> {
  const bytes = Buffer.from(record.buffer, record.byteOffset, record.length);
  const message = new WireReader(bytes);
  const entries: Array<[string, T]> = [];
  for (const map of message.each(field)) {
    for (const entry of map.each(1)) {
      const { key, value } = readEntry(entry);
      entries.push([key ? bytes.toString("utf8", key.at, key.end) : "", readValue(value)]);
    }
  }
  if (message.failed) throw malformed("a tf.train.Example");
  return Object.fromEntries(entries);
}

/** Fails with `malformed-record`. */
export function decodeExample(record: Uint8Array): Features {
  return readMap(record, 1, readFeature);
}

/** Fails with `malformed-record`. */
export function decodeSequenceExample(record: Uint8Array): SequenceExample {
  const featureLists = readMap(record, 2, (list) => Array.from(list?.each(1) ?? [], readFeature));
  return { context: decodeExample(record), featureLists };
}

function spells(key: WireReader, name: Uint8Array): boolean {
  if (key.end - key.at !== name.length) return false;
  for (let at = 0; at < name.length; at++) if (key.bytes[key.at + at] !== name[at]) return false;
  return true;
}

/** One feature, by its name in UTF-8, without decoding the others. Undefined too if the record is no Example. */
export function findFeature(bytes: Buffer, name: Uint8Array, start = 0, end = bytes.length): Feature | undefined {
  const message = new WireReader(bytes, start, end);
  let feature: Feature | undefined;
  for (let map = message.next(1); map; map = message.next(1)) {
    for (let entry = map.next(1); entry; entry = map.next(1)) {
      const { key, value } = readEntry(entry);
      if (key && spells(key, name)) feature = readFeature(value);
    }
  }
  return message.failed ? undefined : feature;
}
