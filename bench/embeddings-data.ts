/**
 * Playlists like the original's: items of Zipf popularity in genres and their niches, and groups of log-normal length
 * that draw on a few niches, on those niches' genres, and on the charts.
 */
import { closeSync, openSync, writeSync } from "node:fs";
import { seededRandom } from "../functions/embeddings/maths/random.js";

export interface Size {
  rows: number;
  items: number;
  groups: number;
}

const GENRES = 40;
const ITEMS_A_NICHE = 100;
/** The shares of a group's rows that come from the niche and from its genre. The rest come from the whole catalog. */
const FROM_NICHE = 0.5;
const FROM_GENRE = 0.3;
const LENGTH_SPREAD = 0.8;

/** A Zipf-Mandelbrot law whose tail leaves the rarest items near the default minimum frequency. */
function popularity(rank: number): number {
  return (rank + 10) ** -0.8;
}

export function* playlists({ rows, items, groups }: Size): Generator<number[]> {
  const random = seededRandom(1, "playlists");
  const niches = Array.from({ length: Math.ceil(items / ITEMS_A_NICHE) }, (): number[] => []);
  const nicheOf = Array.from({ length: items }, (_, item) => {
    const niche = Math.floor(random() ** 1.5 * niches.length);
    niches[niche]?.push(item);
    return niche;
  });
  const fromNiche = niches.map((members) => drawer(members, random));
  const fromGenre = Array.from({ length: GENRES }, (_, genre) =>
    drawer(niches.filter((_, niche) => niche % GENRES === genre).flat(), random),
  );
  const fromCatalog = drawer([...nicheOf.keys()], random);

  for (let group = 0; group < groups; group++) {
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const length = Math.round((rows / groups) * Math.exp(LENGTH_SPREAD * normal - LENGTH_SPREAD ** 2 / 2));
    const tastes = Array.from({ length: 1 + Math.floor(3 * random()) }, () => nicheOf[fromCatalog()] as number);
    yield Array.from({ length }, () => {
      const niche = tastes[Math.floor(random() * tastes.length)] as number;
      const source = random();
      if (source >= FROM_NICHE + FROM_GENRE) return fromCatalog();
      return (source < FROM_NICHE ? fromNiche[niche] : fromGenre[niche % GENRES])?.() as number;
    });
  }
}

/** Draws members in proportion to their popularity. */
function drawer(members: number[], random: () => number): () => number {
  let total = 0;
  const totals = Float64Array.from(members, (item) => {
    total += popularity(item);
    return total;
  });
  return () => {
    const point = random() * total;
    let low = 0;
    for (let high = members.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if ((totals[middle] as number) < point) low = middle + 1;
      else high = middle;
    }
    return members[low] as number;
  };
}

/** Writes a CSV with the original's columns, and gives its number of rows. A group may repeat an item. */
export function writePlaylists(path: string, size: Size): number {
  // Ids say nothing of popularity or order.
  const scramble = (index: number): number => (Math.imul(index + 1, 0x9e3779b1) >>> 0) % 2 ** 27;
  const file = openSync(path, "w");
  let text = "group_Id,item_Id\n";
  let [rows, group] = [0, 0];
  for (const items of playlists(size)) {
    const id = scramble(group++);
    for (const item of items) text += `${id},${scramble(item)}\n`;
    rows += items.length;
    if (text.length < 2 ** 20) continue;
    writeSync(file, text);
    text = "";
  }
  writeSync(file, text);
  closeSync(file);
  return rows;
}
