/** Checks on what a request names, made before any long work. */
import { InputError } from "../errors/index.js";
import { hasScheme, parent } from "../locations/index.js";
import type { ObjectReader } from "../ports/objects.js";

/** Refuses an output folder that a file stands in the way of. `flag` is the option that named it. */
export async function mustBeUsableFolder(objects: ObjectReader, folder: string, flag: string): Promise<void> {
  for (let place = folder; !hasScheme(place) && place !== parent(place); place = parent(place)) {
    if (!(await objects.stat(place))) continue;
    throw new InputError("bad-request", `${flag} needs a folder, and ${place} is a file`, {
      fix: "Name a folder for the results. It need not exist yet.",
    });
  }
}

/** What to open in the warehouse, if the source is a BigQuery table or a DuckDB file. */
export async function findUserTable(
  objects: ObjectReader,
  source: string,
  table: string | undefined,
): Promise<{ database: string; name: string | undefined } | undefined> {
  const [, dataset, name] = /^(bq:\/\/.+)\.([^.]+)$/.exec(source) ?? [];
  if (dataset) return { database: dataset, name };
  if (!(await objects.stat(source))) return undefined;
  const isDuckDb = (await objects.read(source, { start: 8, end: 12 })).toString("latin1") === "DUCK";
  return isDuckDb ? { database: source, name: table } : undefined;
}
