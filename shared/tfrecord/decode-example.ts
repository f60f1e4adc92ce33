import { DELIMITED, FIXED32, malformed, tag, VARINT, WireReader } from "./wire.js";

/** At most one list is present. Bytes are views of the record. */
export interface Feature {
  bytes?: Buffer[];
  float?: number[];
  int64?: bigint[];
  /** How many more values there are, where only the first few were asked for. */
  omitted?: number;
}

export type Features = Record<string, Feature>;

/** An Example is a SequenceExample with no lists: its features have the context's place on the wire. */
export interface SequenceExample {
  context: Features;
  featureLists: Record<string, Feature[]>;
}

/** How one kind of value lies on the wire. */
export interface Kind<T> {
  type: number;
  read(from: WireReader): T;
}

const BYTES: Kind<Buffer> = { type: DELIMITED, read: (from) => from.delimited() };
export const FLOATS: Kind<number> = { type: FIXED32, read: (from) => from.float() };
export const INT64S: Kind<bigint> = { type: VARINT, read: (from) => from.int64() };

/** Adds a repeated field's values, packed or not, until `into` has `most`. Gives how many it passed over. */
function addValues<T>(message: WireReader, field: number, { type, read }: Kind<T>, into: T[], most: number): number {
  let omitted = 0;
  const take = (from: WireReader): void => {
    if (into.length < most) into.push(read(from));
    else {
      from.skip(tag(field, type));
      omitted++;
    }
  };
  while (message.more) {
    const fieldTag = message.uint();
    if (fieldTag === tag(field, type)) take(message);
    else if (fieldTag !== tag(field, DELIMITED)) message.skip(fieldTag);
    else for (const run = message.nested(); run.more; ) take(run);
  }
  return omitted;
}

export function readValues<T>(message: WireReader, field: number, kind: Kind<T>): T[] {
  const values: T[] = [];
  addValues(message, field, kind, values, Infinity);
  return values;
}

/** A list that comes twice is joined, and one of another kind takes its place. */
function readFeature(message: WireReader | undefined, most: number): Feature {
  let feature: Feature = {};
  while (message?.more) {
    const fieldTag = message.uint();
    let omitted = 0;
    if (fieldTag === tag(1, DELIMITED)) {
      if (!feature.bytes) feature = { bytes: [] };
      omitted = addValues(message.nested(), 1, BYTES, feature.bytes ?? [], most);
    } else if (fieldTag === tag(2, DELIMITED)) {
      if (!feature.float) feature = { float: [] };
      omitted = addValues(message.nested(), 1, FLOATS, feature.float ?? [], most);
    } else if (fieldTag === tag(3, DELIMITED)) {
      if (!feature.int64) feature = { int64: [] };
      omitted = addValues(message.nested(), 1, INT64S, feature.int64 ?? [], most);
    } else message.skip(fieldTag);
    if (omitted > 0) feature.omitted = (feature.omitted ?? 0) + omitted;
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
  const entries = new Map<string, T>();
  for (const map of message.each(field)) {
    for (const entry of map.each(1)) {
      const { key, value } = readEntry(entry);
      entries.set(key ? bytes.toString("utf8", key.at, key.end) : "", readValue(value));
    }
  }
  if (message.failed) throw malformed("a tf.train.Example");
  return Object.fromEntries(entries);
}

/** Fails with `malformed-record`. `most` is how many of each feature's values to keep. */
export function decodeExample(record: Uint8Array, most = Infinity): Features {
  return readMap(record, 1, (value) => readFeature(value, most));
}

/** The same for a SequenceExample. Steps past the `most` of each list are left empty. */
export function decodeSequenceExample(record: Uint8Array, most = Infinity): SequenceExample {
  const unread: Feature = {};
  const readStep = (step: WireReader, at: number): Feature => (at < most ? readFeature(step, most) : unread);
  const featureLists = readMap(record, 2, (list) => Array.from(list?.each(1) ?? [], readStep));
  return { context: decodeExample(record, most), featureLists };
}

function spells(key: WireReader, name: Uint8Array): boolean {
  if (key.end - key.at !== name.length) return false;
  for (let at = 0; at < name.length; at++) if (key.bytes[key.at + at] !== name[at]) return false;
  return true;
}

/** One feature, by its name in UTF-8, without decoding the others. Undefined too if the record is no Example. */
export function findFeature(
  bytes: Buffer,
  name: Uint8Array,
  start = 0,
  end = bytes.length,
  most = Infinity,
): Feature | undefined {
  const message = new WireReader(bytes, start, end);
  let feature: Feature | undefined;
  for (let map = message.next(1); map; map = message.next(1)) {
    for (let entry = map.next(1); entry; entry = map.next(1)) {
      const { key, value } = readEntry(entry);
      if (key && spells(key, name)) feature = readFeature(value, most);
    }
  }
  return message.failed ? undefined : feature;
}
