import { createHash } from "node:crypto";
import { filter } from "../../functions/embeddings/filtering/index.js";
import { type EmbeddingsRequest, embeddingsRequest } from "../../functions/embeddings/request.js";
import { refuseLongIds } from "../../functions/embeddings/sources/load.js";
import { PAIR_COLUMNS, type Pair } from "../../functions/embeddings/sources/source.js";
import type { Warehouse } from "../../shared/ports/warehouse.js";

export const RUN = { table: (name: string) => `run_${name}` };

export function requestWith(options: Partial<EmbeddingsRequest> = {}) {
  return embeddingsRequest.parse({
    pipeline: "embeddings",
    source: "/source/rows.csv",
    out: "/output/result",
    ...options,
  });
}

/** A row for each letter of each group's text. */
export function rowsOf(groups: Record<string, string>): Pair[] {
  return Object.entries(groups).flatMap(([grp, items]) => [...items].map((item) => ({ grp, item })));
}

export async function filtered(warehouse: Warehouse, rows: Pair[], options: Partial<EmbeddingsRequest> = {}) {
  const request = requestWith({ minItemFrequency: 1, ...options });
  await warehouse.load(RUN.table("given"), PAIR_COLUMNS, rows);
  await refuseLongIds(warehouse, RUN.table("given"), "two columns");
  await filter(warehouse, RUN, request);
  return request;
}

interface Playlists {
  lists?: number;
  styles?: number;
  /** Takes every song from any style, so that there is nothing to learn. */
  noise?: boolean;
}

/** Each playlist draws six times from the ten songs of one style. Song "2-7" is of style 2. */
export function playlists({ lists = 150, styles = 3, noise = false }: Playlists = {}): Pair[] {
  return Array.from({ length: lists }, (_, list) => {
    const bytes = [...createHash("sha256").update(String(list)).digest()];
    const styleOf = (at: number) => (noise ? (bytes[at + 6] ?? 0) : list) % styles;
    return bytes.slice(0, 6).map((byte, at) => ({ grp: `p${list}`, item: `${styleOf(at)}-${byte % 10}` }));
  }).flat();
}

export const csvOf = (rows: Pair[]) => `group_Id,item_Id\n${rows.map(({ grp, item }) => `${grp},${item}\n`).join("")}`;

export const stylesOf = (matches: Array<{ id: string }>) => [...new Set(matches.map(({ id }) => id.split("-")[0]))];
