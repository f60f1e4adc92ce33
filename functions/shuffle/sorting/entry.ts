/**
 * An entry is one distinct record, laid out the same way in memory and in a spill.
 *
 *   key 20 | record's checksum 4 | copies 6 | packed 1 | spare 1 | body's size 4 | body
 *
 * The key sets the order. The checksum keeps apart two records that were made to share a SHA-1. A small record's body is
 * its frame. A large one's is packed:
 *
 *   frame's size 4 | frame's CRC-32 4 | has a label 1 | label 8 | the frame, deflated
 */
import { hash } from "node:crypto";
import { FOOTER_BYTES, findFeature, HEADER_BYTES, recordOf } from "../../../shared/tfrecord/index.js";
import type { Deflated } from "../shards/deflate.js";

export const IDENTITY_BYTES = 24;
export const HEAD_BYTES = 36;
const COPIES = 24;
const PACKED = 30;
const BODY_SIZE = 32;
const PACKED_PREFIX = 17;

/** Ranges are made of buckets, and a key's bucket is its first two bytes. */
export const BUCKETS = 2 ** 16;

const LABEL = Buffer.from("label");

export const bucketAt = (bytes: Buffer, at: number): number => bytes.readUInt16BE(at);
export const sizeAt = (bytes: Buffer, at: number): number => HEAD_BYTES + bytes.readUInt32LE(at + BODY_SIZE);
export const copiesAt = (bytes: Buffer, at: number): number => bytes.readUIntLE(at + COPIES, 6);
export const isPackedAt = (bytes: Buffer, at: number): boolean => bytes[at + PACKED] === 1;
export const bodyAt = (bytes: Buffer, at: number): Buffer => bytes.subarray(at + HEAD_BYTES, at + sizeAt(bytes, at));

export function addCopies(bytes: Buffer, at: number, copies: number): void {
  bytes.writeUIntLE(copiesAt(bytes, at) + copies, at + COPIES, 6);
}

/** What goes before a record's bytes when they are hashed. */
export function saltOf(seed: number | undefined): Buffer | undefined {
  return seed === undefined ? undefined : Buffer.from(`${seed}:`);
}

/** Fills `head` for one copy of a frame, as if the frame were its body. */
export function fillHead(head: Buffer, frame: Buffer, salt: Buffer | undefined): Buffer {
  const record = recordOf(frame);
  // As text, a digest costs no allocation outside the heap, which for a small record would be most of the work.
  const key = hash("sha1", salt ? Buffer.concat([salt, record]) : record, "binary");
  for (let at = 0; at < key.length; at++) head[at] = key.charCodeAt(at);
  head.writeInt32LE(frame.readInt32LE(frame.length - FOOTER_BYTES), IDENTITY_BYTES - 4);
  head.writeUIntLE(1, COPIES, 6);
  head.writeUInt32LE(frame.length, BODY_SIZE);
  return head;
}

/** The first value of the int64 feature `label`. */
export function labelOf(bytes: Buffer, frameAt = 0, frameEnd = bytes.length): bigint | undefined {
  return findFeature(bytes, LABEL, frameAt + HEADER_BYTES, frameEnd - FOOTER_BYTES, 1)?.int64?.[0];
}

/** Gives a large record's body, and changes its head to suit. */
export function pack(head: Buffer, label: bigint | undefined, { bytes, size, crc }: Deflated): Buffer {
  const prefix = Buffer.alloc(PACKED_PREFIX);
  prefix.writeUInt32LE(size, 0);
  prefix.writeUInt32LE(crc, 4);
  prefix.writeUInt8(label === undefined ? 0 : 1, 8);
  prefix.writeBigInt64LE(label ?? 0n, 9);
  head.writeUInt8(1, PACKED);
  head.writeUInt32LE(PACKED_PREFIX + bytes.length, BODY_SIZE);
  return Buffer.concat([prefix, bytes]);
}

export function unpack(body: Buffer): Deflated {
  return { size: body.readUInt32LE(0), crc: body.readUInt32LE(4), bytes: body.subarray(PACKED_PREFIX) };
}

export function labelAt(bytes: Buffer, at: number): bigint | undefined {
  const body = at + HEAD_BYTES;
  if (!isPackedAt(bytes, at)) return labelOf(bytes, body, at + sizeAt(bytes, at));
  return bytes[body + 8] === 1 ? bytes.readBigInt64LE(body + 9) : undefined;
}

export function frameSizeAt(bytes: Buffer, at: number): number {
  return bytes.readUInt32LE(at + (isPackedAt(bytes, at) ? HEAD_BYTES : BODY_SIZE));
}
