import { z } from "zod";
import { digest } from "../../../shared/digest/index.js";
import { join } from "../../../shared/locations/index.js";
import type { Warehouse } from "../../../shared/ports/warehouse.js";
import type { Run } from "../../../shared/runs/run.js";
import { StoredFormat } from "../../../shared/stored/index.js";
import * as queries from "./queries.js";

/** The items that get vectors, in the vectors' order, and how many groups each is in. */
const catalog = z.object({ ids: z.array(z.string()), frequencies: z.array(z.int()) });
export type Catalog = z.infer<typeof catalog>;

const catalogs = new StoredFormat("item catalog", 1, catalog);
const catalogLocation = (run: Run): string => join(run.scratch, "catalog.json");

export const saveCatalog = (run: Run, items: Catalog): Promise<void> =>
  catalogs.write(run.context.objects, catalogLocation(run), items);
export const loadCatalog = (run: Run): Promise<Catalog> => catalogs.read(run.context.objects, catalogLocation(run));

/** The tables that later steps read. */
export const KEPT_TABLES = ["members", "tested"];

/** Makes every other table from the table `given`. */
export async function filter(warehouse: Warehouse, run: queries.Tables, filters: queries.Filters): Promise<void> {
  const tables = {
    item_ids: queries.itemIds(run, warehouse.dialect, filters),
    group_ids: queries.groupIds(run, warehouse.dialect, filters),
    pairs: queries.pairs(run),
    items: queries.items(run),
    sizes: queries.sizes(run, filters),
    kept_groups: queries.keptGroups(run, filters),
    used: queries.used(run, filters),
    catalog: queries.catalog(run),
    members: queries.members(run),
    tested: queries.tested(run, filters),
  };
  for (const [name, query] of Object.entries(tables)) await warehouse.create(run.table(name), query);
}

/** `key` is a digest of the rows that are used, whatever file or order they came in. */
export async function readCatalog(warehouse: Warehouse, run: queries.Tables): Promise<Catalog & { key: string }> {
  const [ids, frequencies, marks]: [string[], number[], number[]] = [[], [], []];
  for await (const { item, frequency, mark } of warehouse.query(queries.catalogRows(run), queries.catalogRow)) {
    ids.push(item);
    frequencies.push(frequency);
    marks.push(mark);
  }
  return { ids, frequencies, key: digest(JSON.stringify([ids, frequencies, marks])) };
}
