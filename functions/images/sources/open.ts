import type { Context } from "../../../shared/define/functions.js";
import { InputError } from "../../../shared/errors/index.js";
import { isWebAddress, parent } from "../../../shared/locations/index.js";
import { findUserTable } from "../../../shared/runs/places.js";
import { type Catalog, type CatalogOptions, catalogFromRows, openCatalog } from "../catalog/index.js";
import type { ImagesRequest } from "../request.js";
import { checkPlaces } from "./places.js";

export function catalogOptions(request: ImagesRequest): CatalogOptions {
  const { source, out, fileColumn, labelColumn, splitColumn, sequenceColumn, locationColumn, sheet } = request;
  return { source, out, fileColumn, labelColumn, splitColumn, sequenceColumn, locationColumn, sheet };
}

/** The request's source as a catalog, whether it is a folder, a file or a table in a database. */
export async function openSource(request: ImagesRequest, context: Context<"warehouse">): Promise<Catalog> {
  const { source, table } = request;
  if (isWebAddress(source)) {
    throw new InputError("remote-catalog", `The source ${source} is a web address`, {
      fix: "Download the catalog and give its path. The images themselves can stay on the web, under --base-url.",
    });
  }
  await checkPlaces(request, context);
  const found = await findUserTable(context.objects, source, table);
  if (found) {
    const rows = await context.warehouse.open(found.database, found.name);
    // A BigQuery table has no folder, so its names need --base-url unless they are whole addresses.
    const folder = source.startsWith("bq://") ? source : parent(source);
    return { ...catalogFromRows(rows, folder, catalogOptions(request)), version: rows.version };
  }
  const catalog = await openCatalog(context.objects, catalogOptions(request));
  const stray = (table && "--table") || (catalog.format === "folder" && request.baseUrl && "--base-url");
  if (!stray) return catalog;
  throw new InputError("bad-request", `${stray} does not apply to ${source}`, { fix: `Leave out ${stray}.` });
}
