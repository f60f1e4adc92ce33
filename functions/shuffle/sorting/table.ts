import { addCopies, copiesAt, HEAD_BYTES, IDENTITY_BYTES, sizeAt } from "./entry.js";

const EMPTY = -1;
/** A number that is sorted holds 30 bits of a key above an entry's index. */
const INDEXES = 2 ** 23;

/** Distinct entries, end to end in one buffer, so that a million of them are no work for the garbage collector. */
export class EntryTable {
  bytes: Buffer;
  used = 0;
  private offsets: number[] = [];
  private slots = new Int32Array(1024).fill(EMPTY);

  constructor(capacity: number) {
    this.bytes = Buffer.allocUnsafeSlow(capacity);
  }

  /** If the entry is here already, adds its copies and gives its size. */
  addIfKnown(head: Buffer, at = 0): number | undefined {
    const index = this.slots[this.slotOf(head, at)] ?? EMPTY;
    if (index === EMPTY) return undefined;
    const offset = this.offsets[index] ?? 0;
    addCopies(this.bytes, offset, copiesAt(head, at));
    return sizeAt(this.bytes, offset);
  }

  add(head: Buffer, body: Buffer): void {
    if (this.addIfKnown(head) !== undefined) return;
    const offset = this.reserve(head, 0);
    this.bytes.set(head, offset);
    this.bytes.set(body, offset + HEAD_BYTES);
  }

  /** Adds entries that lie end to end, as in a spill. */
  absorb(entries: Buffer): void {
    for (let at = 0, size = 0; at < entries.length; at += size) {
      size = sizeAt(entries, at);
      if (this.addIfKnown(entries, at) !== undefined) continue;
      const offset = this.reserve(entries, at);
      entries.copy(this.bytes, offset, at, at + size);
    }
  }

  /** The entries' offsets, in order of key. */
  sorted(): Uint32Array {
    const { bytes, offsets } = this;
    const keys = new Float64Array(offsets.length);
    for (const [index, offset] of offsets.entries()) keys[index] = (bytes.readUInt32BE(offset) >>> 2) * INDEXES + index;
    keys.sort();
    const order = new Uint32Array(keys.length);
    const compare = (a: number, b: number): number =>
      bytes.compare(bytes, b, b + IDENTITY_BYTES, a, a + IDENTITY_BYTES);
    const prefix = (at: number): number => Math.floor((keys[at] ?? -1) / INDEXES);
    for (let at = 0, tied = 0; at < keys.length; at++) {
      order[at] = offsets[(keys[at] ?? 0) % INDEXES] ?? 0;
      if (prefix(at) === prefix(at + 1)) continue;
      if (at > tied) order.subarray(tied, at + 1).sort(compare);
      tied = at + 1;
    }
    return order;
  }

  clear(): void {
    this.used = 0;
    this.offsets = [];
    this.slots.fill(EMPTY);
  }

  /** The slot that holds this identity, or the free one where it belongs. Keys in one range share their first bytes. */
  private slotOf(head: Buffer, at: number): number {
    const { bytes, offsets, slots } = this;
    const mask = slots.length - 1;
    for (let slot = head.readInt32LE(at + 8) & mask; ; slot = (slot + 1) & mask) {
      const index = slots[slot] ?? EMPTY;
      if (index === EMPTY) return slot;
      const offset = offsets[index] ?? 0;
      let same = 0;
      while (same < IDENTITY_BYTES && bytes[offset + same] === head[at + same]) same++;
      if (same === IDENTITY_BYTES) return slot;
    }
  }

  private reserve(head: Buffer, at: number): number {
    const offset = this.used;
    if (this.offsets.length === INDEXES) throw new RangeError("A range has more records than can be sorted");
    this.used += sizeAt(head, at);
    if (this.used > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(Math.ceil(this.used * 1.25));
      this.bytes.copy(larger, 0, 0, offset);
      this.bytes = larger;
    }
    if (this.offsets.length * 2 >= this.slots.length) {
      this.slots = new Int32Array(this.slots.length * 4).fill(EMPTY);
      for (const [index, old] of this.offsets.entries()) this.slots[this.slotOf(this.bytes, old)] = index;
    }
    this.slots[this.slotOf(head, at)] = this.offsets.push(offset) - 1;
    return offset;
  }
}
