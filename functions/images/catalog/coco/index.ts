import {
  cellOf,
  firstJsonParts,
  isRecord,
  type JsonPart,
  jsonParts,
  type Text,
} from "../../../../shared/tables/index.js";
import type { Catalog, CatalogEntry } from "../entries.js";
import { plainPath } from "../file-names.js";
import { Shape } from "./shape.js";

type Item = Record<string, unknown>;

const CORRUPT = { reason: "marked-corrupt", detail: "the catalog marks it as corrupt" };

/** Looks at the document's start, and throws if that shows it to be something other than a labelled catalog. */
export function firstLook(text: Text): Shape {
  const shape = new Shape(text.name);
  for (const part of firstJsonParts(text)) entriesOf(part, shape, new Map());
  return shape;
}

/** COCO and COCO Camera Traps. The three lists are passed on as they come, for the warehouse to join. */
export function cocoCatalog(text: Text, source: string, folder: string): Catalog {
  if (text.whole) firstLook(text).checkComplete();
  return {
    format: "coco",
    folder,
    files: [source],
    async *entries(note) {
      const shape = new Shape(text.name);
      const skipped = new Map<string, number>();
      for await (const part of jsonParts(text, note)) for (const entry of entriesOf(part, shape, skipped)) yield entry;
      shape.checkComplete();
      for (const [key, count] of skipped) note(`Passed over ${count} of the "${key}", for lack of an id or a name.`);
    },
  };
}

function entriesOf(part: JsonPart, shape: Shape, skipped: Map<string, number>): CatalogEntry[] {
  shape.see(part);
  const read = READERS.get(part.key);
  const entries: CatalogEntry[] = [];
  if (!read) return entries;
  for (const item of part.items) {
    const entry = isRecord(item) ? read(item) : undefined;
    if (!entry) {
      skipped.set(part.key, (skipped.get(part.key) ?? 0) + 1);
      continue;
    }
    entries.push(entry);
    if (entry.kind !== "image" || entry.file !== "") shape.count(entry.kind);
  }
  return entries;
}

type CocoEntry = Exclude<CatalogEntry, { kind: "row" }>;

const READERS = new Map<string, (item: Item) => CocoEntry | undefined>([
  ["images", imageOf],
  ["annotations", annotationOf],
  ["categories", categoryOf],
]);

function imageOf(item: Item): CocoEntry {
  const file =
    text(item.file_name) || text(item.coco_url) || text(item.flickr_url) || text(item.url) || text(item.path);
  const image: CocoEntry = {
    kind: "image",
    key: text(item.id) || file,
    file: plainPath(file),
    fallbackLabel: "",
    split: text(item.split),
    sequence: text(item.seq_id),
    location: text(item.location),
  };
  if (item.corrupt && /^(true|1)$/i.test(text(item.corrupt))) image.excluded = CORRUPT;
  return image;
}

function annotationOf(item: Item): CocoEntry | undefined {
  const [key, category] = [text(item.image_id), text(item.category_id)];
  if (key === "" || category === "") return undefined;
  return { kind: "annotation", key, category, sequence: text(item.seq_id), location: text(item.location) };
}

function categoryOf(item: Item): CocoEntry | undefined {
  const [category, label] = [text(item.id), text(item.name)];
  return category === "" || label === "" ? undefined : { kind: "category", category, label };
}

function text(value: unknown): string {
  return cellOf(value).trim();
}
