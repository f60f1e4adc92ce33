import { Shelf } from "../../../functions/embeddings/serving/shelf.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import type { Item } from "../views.js";

const SHOWN = 12;

const folded = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/\p{Mn}/gu, "")
    .toLowerCase();

/** Finds an index's items by a part of their ids or names, for people who do not know the ids by heart. */
export class ItemSearch {
  private readonly shelf = new Shelf();
  private readonly texts = new WeakMap<object, string[]>();

  /** An item whose id is the very text comes first. */
  async find(objects: ObjectReader, model: string, text: string): Promise<Item[]> {
    const open = await this.shelf.take(objects, model);
    const { ids } = open.matcher;
    const texts = this.texts.get(open) ?? ids.map((id) => folded(`${id} ${open.nameOf(id) ?? ""}`));
    this.texts.set(open, texts);

    const words = folded(text).split(/\s+/);
    const found = new Set([open.spelled(text)].filter((id) => open.matcher.has(id)));
    for (const [at, id] of ids.entries()) {
      if (found.size >= SHOWN) break;
      if (words.every((word) => texts[at]?.includes(word))) found.add(id);
    }
    return [...found].map((id) => ({ id, name: open.nameOf(id) }));
  }
}
