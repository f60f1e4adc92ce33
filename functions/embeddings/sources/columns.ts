import type { WantedColumns } from "../../../shared/tables/index.js";
import type { EmbeddingsRequest } from "../request.js";

const spellings = (things: string[], endings: string[]): string[] =>
  things.flatMap((thing) => endings.map((ending) => `${thing}${ending}`));

/** A basket says more about its items than its customer does, so the narrower kinds of group come first. */
const GROUPS = [
  ...spellings(
    ["group", "playlist", "list", "basket", "cart", "order", "transaction", "invoice", "receipt", "session"],
    ["_id", "", "_no", "_number"],
  ),
  ...spellings(["user", "customer", "member", "visitor", "reviewer"], ["_id", "", "_number"]),
  ...["playlist_name", "pid", "uid"],
];

const THINGS = ["item", "track", "song", "movie", "film", "product", "article", "book", "video", "game", "species"];

export const ITEMS = [
  ...spellings(THINGS, ["_id", "_uri", ""]),
  ...["sku", "stock_code", "isbn", "asin", "artist_id", "artist"],
  ...spellings(THINGS, ["_name", "_description", "s"]),
];

export type PairColumn = "group" | "item";

export function pairColumns({ groupColumn, itemColumn }: EmbeddingsRequest): WantedColumns<PairColumn> {
  const id = { required: true, exact: true, identifier: true };
  return {
    group: { ...id, names: GROUPS, override: groupColumn, flag: "--group-column" },
    item: { ...id, names: ITEMS, override: itemColumn, flag: "--item-column" },
  };
}
