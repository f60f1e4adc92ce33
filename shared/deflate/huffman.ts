/** Canonical Huffman codes, as RFC 1951 defines them. */

export interface Code {
  lengths: Uint8Array;
  /** Bit-reversed, ready to be written lowest bit first. */
  words: Uint16Array;
}

const SYMBOL_BITS = 9;

/** A complete code with no word longer than `longest`. Counts must be below 2^22. */
export function huffmanCode(counts: Uint32Array, longest: number): Code {
  const keys: number[] = [];
  for (let symbol = 0; symbol < counts.length; symbol++) {
    if (counts[symbol]) keys.push(((counts[symbol] ?? 0) << SYMBOL_BITS) | symbol);
  }
  // Inflaters refuse an incomplete code, and a complete one has at least two words.
  for (let symbol = 0; keys.length < 2; symbol++) if (!counts[symbol]) keys.push((1 << SYMBOL_BITS) | symbol);
  const sorted = new Uint32Array(keys).sort();

  // Raising the rarest symbols' counts flattens the tree, at a cost too small to measure.
  let depths = leafDepths(sorted, 1);
  for (let least = 2; (depths[0] ?? 0) > longest; least *= 2) depths = leafDepths(sorted, least);
  const lengths = new Uint8Array(counts.length);
  for (let leaf = 0; leaf < sorted.length; leaf++)
    lengths[(sorted[leaf] ?? 0) % (1 << SYMBOL_BITS)] = depths[leaf] ?? 0;
  return { lengths, words: wordsOf(lengths) };
}

/** Joined nodes come out in order of weight, so two queues do the work of a heap. The first leaf is the deepest. */
function leafDepths(sorted: Uint32Array, least: number): number[] {
  const leaves = sorted.length;
  const weights: number[] = [];
  for (const key of sorted) weights.push(Math.max(least, key >>> SYMBOL_BITS));
  const links = new Array<number>(2 * leaves - 1).fill(0);
  for (let leaf = 0, joined = leaves, node = leaves; node < links.length; node++) {
    let weight = 0;
    for (let side = 0; side < 2; side++) {
      const isLeaf = leaf < leaves && (joined === node || (weights[leaf] ?? 0) <= (weights[joined] ?? 0));
      const child = isLeaf ? leaf++ : joined++;
      weight += weights[child] ?? 0;
      links[child] = node;
    }
    weights.push(weight);
  }
  // From the root down, each link to a parent gives way to the node's depth.
  for (let node = links.length - 2; node >= 0; node--) links[node] = (links[links[node] ?? 0] ?? 0) + 1;
  return links;
}

function wordsOf(lengths: Uint8Array): Uint16Array {
  const next = new Array<number>(17).fill(0);
  for (const length of lengths) if (length > 0) next[length + 1] = (next[length + 1] ?? 0) + 1;
  for (let length = 2; length < next.length; length++)
    next[length] = ((next[length - 1] ?? 0) + (next[length] ?? 0)) * 2;
  const words = new Uint16Array(lengths.length);
  for (let symbol = 0; symbol < lengths.length; symbol++) {
    const length = lengths[symbol] ?? 0;
    if (length === 0) continue;
    const word = next[length] ?? 0;
    next[length] = word + 1;
    let reversed = 0;
    for (let bit = 0; bit < length; bit++) reversed = (reversed << 1) | ((word >> bit) & 1);
    words[symbol] = reversed;
  }
  return words;
}
