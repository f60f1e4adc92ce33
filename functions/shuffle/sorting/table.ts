import { LIMITS } from "../limits.js";
import { addCopies, copiesAt, HEAD_BYTES, IDENTITY_BYTES, sizeAt } from "./entry.js";

/** Keys in one range share their first bytes, so the hash table goes by later ones. */
const hashAt = (bytes: Buffer, at: number): number => bytes.readInt32LE(at + 8);

/**
 * Distinct entries, end to end in one buffer, so that a million of them are no work for the garbage collector. After
 * them is room to gather a block, since only a copy within one buffer makes no garbage either.
 */
export class EntryTable {
  bytes: Buffer;
  used = 0;
  count = 0;
  gathered = 0;
  private readonly room = LIMITS.blockBytes + LIMITS.largeRecordBytes + HEAD_BYTES;
  /** Pairs of a hash and one more than an offset, so that zero is a free slot. */
  private slots = new Int32Array(2048);

  constructor(capacity: number) {
    this.bytes = Buffer.allocUnsafeSlow(capacity + this.room);
  }

  /** If the entry is here already, adds its copies and gives its size. */
  addIfKnown(head: Buffer): number | undefined {
    const offset = this.offsetIn(this.slotOf(head, 0));
    if (offset < 0) return undefined;
    addCopies(this.bytes, offset, copiesAt(head, 0));
    return sizeAt(this.bytes, offset);
  }

  add(head: Buffer, body: Buffer): void {
    this.reserve(HEAD_BYTES + body.length);
    this.bytes.set(head, this.used);
    this.bytes.set(body, this.used + HEAD_BYTES);
    this.admit(this.used);
  }

  /** Adds entries that lie end to end, as in a spill. */
  absorb(entries: Buffer): void {
    this.reserve(entries.length);
    this.bytes.set(entries, this.used);
    for (let at = this.used, end = at + entries.length; at < end; ) at += this.admit(at);
  }

  /** The entries' offsets, in order of key. */
  sorted(): Uint32Array {
    const { bytes, count } = this;
    // Each 64-bit number has the start of a key above an offset, and the engine sorts those without calling back.
    const pairs = new Uint32Array(count * 2);
    for (let index = 0, at = 0; index < count; index++, at += sizeAt(bytes, at)) {
      pairs[index * 2] = at;
      pairs[index * 2 + 1] = bytes.readUInt32BE(at);
    }
    new BigUint64Array(pairs.buffer).sort();
    const order = new Uint32Array(count);
    const compare = (a: number, b: number): number =>
      bytes.compare(bytes, b, b + IDENTITY_BYTES, a, a + IDENTITY_BYTES);
    for (let index = 0, tied = 0; index < count; index++) {
      order[index] = pairs[index * 2] ?? 0;
      if (index + 1 < count && pairs[index * 2 + 1] === pairs[index * 2 + 3]) continue;
      if (index > tied) order.subarray(tied, index + 1).sort(compare);
      tied = index + 1;
    }
    return order;
  }

  /** Adds to the block, which must be under the block size. What is added must be no larger than a small entry. */
  gather(start: number, end: number): void {
    this.bytes.copyWithin(this.used + this.gathered, start, end);
    this.gathered += end - start;
  }

  takeBlock(): Buffer {
    const block = Buffer.from(this.bytes.subarray(this.used, this.used + this.gathered));
    this.gathered = 0;
    return block;
  }

  clear(): void {
    this.used = 0;
    this.count = 0;
    this.slots.fill(0);
  }

  /** Takes in an entry that lies past the others, and gives its size. */
  private admit(at: number): number {
    const { bytes, slots } = this;
    const size = sizeAt(bytes, at);
    const slot = this.slotOf(bytes, at);
    if (this.offsetIn(slot) >= 0) {
      addCopies(bytes, this.offsetIn(slot), copiesAt(bytes, at));
      return size;
    }
    slots[slot] = hashAt(bytes, at);
    slots[slot + 1] = this.used + 1;
    if (at > this.used) bytes.copyWithin(this.used, at, at + size);
    this.used += size;
    if (++this.count * 4 > slots.length) this.growSlots();
    return size;
  }

  private offsetIn(slot: number): number {
    return ((this.slots[slot + 1] ?? 0) >>> 0) - 1;
  }

  /** The slot that holds this identity, or the free one where it belongs. */
  private slotOf(head: Buffer, at: number): number {
    const { bytes, slots } = this;
    const [hash, mask] = [hashAt(head, at), slots.length - 2];
    for (let slot = hash & mask; ; slot = (slot + 2) & mask) {
      const offset = this.offsetIn(slot);
      if (offset < 0) return slot;
      if (slots[slot] === hash && head.compare(bytes, offset, offset + IDENTITY_BYTES, at, at + IDENTITY_BYTES) === 0)
        return slot;
    }
  }

  private growSlots(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 4);
    const mask = this.slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] ?? 0) & mask;
      while (this.slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      this.slots[slot] = old[from] ?? 0;
      this.slots[slot + 1] = old[from + 1] ?? 0;
    }
  }

  private reserve(size: number): void {
    if (this.used + size + this.room <= this.bytes.length) return;
    const larger = Buffer.allocUnsafeSlow(Math.ceil((this.used + size) * 1.25) + this.room);
    this.bytes.copy(larger, 0, 0, this.used);
    this.bytes = larger;
  }
}
