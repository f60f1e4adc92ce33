import { IGNORED_NOTE, isNote } from "../../shared/define/notes.js";
import type { Dropped } from "../../shared/define/pipeline.js";
import { InputError } from "../../shared/errors/index.js";
import { isPlainlyNotImage } from "./catalog/file-names.js";

const CATALOG = /\.((csv|tsv|jsonl?|ndjson)(\.gz)?|parquet|xlsx|zip)$/i;
const CAMTRAP_DP = ["datapackage.json", "deployments.csv", "media.csv", "observations.csv"];
/** A package may come with tables of its own, such as individuals.csv, which are no catalogs. */
const PACKAGE_SIGNS = ["datapackage.json", "deployments.csv"];

/** What a file dropped at `images/NAME/PATH` starts. */
export function onDrop(path: string): Dropped {
  if (path.includes("/")) {
    return isPlainlyNotImage(path) ? { ignore: "it is not an image" } : { source: "", whenQuiet: true };
  }
  if (isNote(path)) return IGNORED_NOTE;
  // A package's files arrive one by one, and none of them is a catalog alone.
  if (CAMTRAP_DP.includes(path.replace(/\.gz$/, ""))) return { source: "", whenQuiet: true };
  if (CATALOG.test(path)) return { source: path, whenQuiet: false, unlessBeside: PACKAGE_SIGNS };
  return {
    reject: new InputError("not-a-catalog", `${path} is not a catalog, and is not inside a label's folder`, {
      fix: "Put photos at images/NAME/LABEL/, and a catalog (CSV, TSV, JSON, Parquet, xlsx or zip) at images/NAME/.",
    }),
  };
}
