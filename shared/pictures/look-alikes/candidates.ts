import { HASH_WORDS, RECORD_WORDS, seededBytes } from "./hashes.js";

export interface Search {
  round: number;
  /** How many sorted orders to try, how many followers to look at in each, and how many candidates to keep a picture. */
  orders: number;
  window: number;
  keep: number;
  /** Each picture's group so far. Pictures of one group are not offered to each other. */
  groups: Int32Array;
}

/** In differing bits, of 128. */
const MAX_DISTANCE = 58;
const MAX_COLOUR_PENALTY = 12;
/** A sort key and a picture's index share one float's 53 bits. */
const INDEX_RANGE = 2 ** 29;
/** A hash, two mean colours, the group and the index. */
const ROW = HASH_WORDS + 4;

/**
 * For each picture, `keep` places holding the nearest pictures found, nearest first, then -1.
 * Pictures are sorted by some of their hash bits and each meets only its neighbours, so a crowd of alike frames
 * costs no more than strangers do.
 */
export function findCandidates(records: Int32Array, { round, orders, window, keep, groups }: Search): Int32Array {
  const shortlists = new Shortlists(groups.length, keep);
  const rows = new Int32Array(groups.length * ROW);
  for (let order = 0; order < orders; order++) {
    sortRows(records, groups, seededBytes(`order ${round} ${order}`, HASH_WORDS), rows);
    for (let a = 0; a < rows.length; a += ROW) {
      const end = Math.min(rows.length, a + (window + 1) * ROW);
      for (let b = a + ROW; b < end; b += ROW) {
        if (rows[a + ROW - 2] === rows[b + ROW - 2]) continue;
        const distance = distanceBetween(rows, a, b);
        if (distance > MAX_DISTANCE) continue;
        const first = rows[a + ROW - 1] ?? 0;
        const second = rows[b + ROW - 1] ?? 0;
        shortlists.offer(first, second, distance);
        shortlists.offer(second, first, distance);
      }
    }
  }
  return shortlists.members;
}

/** Each picture goes in whichever way round has the lower key, which brings mirrored copies together. */
function sortRows(records: Int32Array, groups: Int32Array, turns: Uint8Array, rows: Int32Array): void {
  const keys = new Float64Array(groups.length);
  for (let index = 0; index < keys.length; index++) {
    const plain = keyOf(records, index * RECORD_WORDS, turns);
    const mirrored = keyOf(records, index * RECORD_WORDS + HASH_WORDS, turns);
    keys[index] = Math.min(plain, mirrored) * INDEX_RANGE + 2 * index + Number(mirrored < plain);
  }
  keys.sort();
  for (let rank = 0; rank < keys.length; rank++) {
    const key = keys[rank] ?? 0;
    const entry = key - Math.floor(key / INDEX_RANGE) * INDEX_RANGE;
    const index = entry >> 1;
    const record = index * RECORD_WORDS;
    const row = rank * ROW;
    for (let word = 0; word < HASH_WORDS; word++)
      rows[row + word] = records[record + (entry & 1) * HASH_WORDS + word] ?? 0;
    rows[row + HASH_WORDS] = records[record + 2 * HASH_WORDS] ?? 0;
    rows[row + HASH_WORDS + 1] = records[record + 2 * HASH_WORDS + 1] ?? 0;
    rows[row + ROW - 2] = groups[index] ?? 0;
    rows[row + ROW - 1] = index;
  }
}

/** 24 of a hash's bits: every fourth of each word, from a place that `turns` chooses. */
function keyOf(records: Int32Array, at: number, turns: Uint8Array): number {
  let key = 0;
  for (let word = 0; word < HASH_WORDS; word++) {
    const bits = records[at + word] ?? 0;
    const turn = turns[word] ?? 0;
    key |= ((bits << turn) | (bits >>> -turn)) & (0x11111111 << word);
  }
  return key >>> 8;
}

function distanceBetween(rows: Int32Array, a: number, b: number): number {
  let counts = 0;
  for (let word = 0; word < HASH_WORDS; word++) {
    // Counts the set bits of each byte in parallel.
    let bits = (rows[a + word] ?? 0) ^ (rows[b + word] ?? 0);
    bits = (bits - ((bits >>> 1) & 0x55555555)) | 0;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    counts = (counts + ((bits + (bits >>> 4)) & 0x0f0f0f0f)) | 0;
  }
  const blue = Math.abs((rows[a + HASH_WORDS] ?? 0) - (rows[b + HASH_WORDS] ?? 0));
  const red = Math.abs((rows[a + HASH_WORDS + 1] ?? 0) - (rows[b + HASH_WORDS + 1] ?? 0));
  return (Math.imul(counts, 0x01010101) >>> 24) + Math.min(MAX_COLOUR_PENALTY, blue + red);
}

class Shortlists {
  readonly members: Int32Array;
  private readonly distances: Uint8Array;

  constructor(
    count: number,
    private readonly keep: number,
  ) {
    this.members = new Int32Array(count * keep).fill(-1);
    this.distances = new Uint8Array(count * keep).fill(255);
  }

  offer(owner: number, member: number, distance: number): void {
    const { members, distances, keep } = this;
    const start = owner * keep;
    let at = start + keep - 1;
    if (distance >= (distances[at] ?? 0)) return;
    for (let place = start; place <= at; place++) if (members[place] === member) return;
    for (; at > start && (distances[at - 1] ?? 0) > distance; at--) {
      members[at] = members[at - 1] ?? -1;
      distances[at] = distances[at - 1] ?? 255;
    }
    members[at] = member;
    distances[at] = distance;
  }
}
