import { hasCode, InputError } from "../../../shared/errors/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import type { NativeSource } from "../../../shared/ports/warehouse.js";
import { inspect, quote, type Table, tableOf } from "../../../shared/tables/index.js";
import type { EmbeddingsRequest } from "../request.js";
import { basketsOf } from "./baskets.js";
import { type PairColumn, pairColumns } from "./columns.js";
import { pairsOf, type Source } from "./source.js";

export async function openFile(objects: ObjectReader, request: EmbeddingsRequest): Promise<Source> {
  const { source, layout, sheet, groupColumn, itemColumn } = request;
  const version = (await objects.stat(source))?.generation ?? "";
  const content = await inspect(objects, source);
  if (layout === "baskets") {
    if (content.kind === "delimited") return { version, ...basketsOf(content.text) };
    throw new InputError("bad-request", `--layout baskets is for plain text, and ${source} is ${content.kind}`, {
      fix: "Leave out --layout. A column that holds lists of items is read as it is.",
    });
  }
  try {
    const table = await tableOf(content, { columns: pairColumns(request), sheet });
    return { version, ...rowsOf(table, content.kind === "zip" ? undefined : await nativeForm(objects, source, table)) };
  } catch (error) {
    const isOpen = layout === "auto" && !groupColumn && !itemColumn && content.kind === "delimited";
    if (!isOpen || !(error instanceof InputError) || !hasCode(error, "missing-column")) throw error;
    const baskets = basketsOf(content.text);
    if (baskets.isPlain) return { version, ...baskets };
    throw new InputError(error.code, error.message, {
      fix: "Name the two columns with --group-column and --item-column, adding a header row if there is none. If each line is a whole basket, add --layout baskets.",
    });
  }
}

export function describeColumns(group: string, item: string): string {
  return `groups in ${quote(group)} and items in ${quote(item)}`;
}

function rowsOf(table: Table<PairColumn>, native: NativeSource | undefined): Omit<Source, "version"> {
  const { group = "", item = "" } = table.columns;
  const mayHoldLists = table.format !== "delimited" && table.format !== "xlsx";
  return {
    reading: describeColumns(group, item),
    itemColumn: item,
    native: native && { source: native, columns: { grp: group, item } },
    async *batches(note) {
      for await (const rows of table.batches(note)) {
        yield rows.flatMap(({ cells }) => pairsOf(cells.group, cells.item, mayHoldLists));
      }
    },
  };
}

/** Text qualifies when its very first bytes are the header, which rules out titles, gzip and other encodings. */
async function nativeForm(
  objects: ObjectReader,
  uri: string,
  { format: kind, header, delimiter }: Table<PairColumn>,
): Promise<NativeSource | undefined> {
  if (kind === "parquet" || kind === "json-lines") return { kind, uri };
  if (kind !== "delimited" || !delimiter) return undefined;
  const start = (await objects.read(uri, { start: 0, end: 1 << 16 })).toString();
  const [firstLine = ""] = start.replace(/^\ufeff/, "").split(/\r?\n/, 1);
  const cells = firstLine.split(delimiter);
  const isHeader =
    cells.length === header.length && header.every((name, at) => [name, `"${name}"`].includes(cells[at] ?? ""));
  return isHeader ? { kind, uri, delimiter, header } : undefined;
}
