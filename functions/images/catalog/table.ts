import { isWebAddress } from "../../../shared/locations/index.js";
import { type Content, chooseColumns, tableOf, tidyCell, type WantedColumns } from "../../../shared/tables/index.js";
import type { Catalog, CatalogEntry } from "./entries.js";
import { hasImageExtension, plainPath, splitWord } from "./file-names.js";
import { type CatalogOptions, NO_SPLIT_COLUMN } from "./options.js";

type Column = "file" | "label" | "split" | "sequence" | "location";

const names = (list: string): string[] => list.split(/\s+/);

// Whole paths come before bare names, and names before ids. "class" follows the species, since a table of taxa has both.
const USUAL_NAMES: Record<Column, string[]> = {
  file: names(`file path file_path image_path img_path file_name image_file image_name image img photo picture
    relative_path url image_url file_url uri image_uri gcs_uri image_gcs_uri image_id`),
  label: names(`label label_name labels class_name category_name species species_name common_name scientific_name
    class category target label_id class_id category_id species_id`),
  split: names("split set subset ml_use partition data_split"),
  sequence: names("seq_id sequence_id sequence event_id burst burst_id capture_id"),
  location: names(`location location_id location_name site site_id site_name camera camera_id station station_id
    deployment_id deployment`),
};

function wantedColumns(options: CatalogOptions): WantedColumns<Column> {
  const column = (key: Column): { names: string[]; flag: string; override: string | undefined } => ({
    names: USUAL_NAMES[key],
    flag: `--${key}-column`,
    override: options[`${key}Column`],
  });
  return {
    file: { ...column("file"), required: true, verbatim: true, unlikely: holdsOnlyNumbers },
    label: { ...column("label"), required: true, verbatim: true, unlikely: holdsOnlyNumbers },
    split: options.splitColumn === NO_SPLIT_COLUMN ? { names: [] } : column("split"),
    sequence: column("sequence"),
    location: column("location"),
  };
}

function holdsOnlyNumbers(values: string[]): boolean {
  return values.some((value) => value !== "") && values.every((value) => /^(-?\d+(\.0)?)?$/.test(value));
}

export async function tableCatalog(content: Content, folder: string, options: CatalogOptions): Promise<Catalog> {
  const table = await tableOf(content, { columns: wantedColumns(options), sheet: options.sheet, headerless });
  return {
    format: "table",
    folder,
    files: [options.source],
    async *entries(note) {
      for await (const rows of table.batches(note)) for (const row of rows) yield entryOf(table.where(row), row.cells);
    },
  };
}

/** A catalog from a table that the caller has opened, such as one in a warehouse. Relative paths start at `folder`. */
export function catalogFromRows(
  table: { name: string; columns: string[]; rows(): AsyncIterable<string[]> },
  folder: string,
  options: CatalogOptions,
): Catalog {
  const wanted = wantedColumns(options);
  const { positions, notes } = chooseColumns(table.name, table.columns, wanted);
  return {
    format: "table",
    folder,
    files: [],
    async *entries(note) {
      for (const text of notes) note(text);
      let count = 0;
      for await (const row of table.rows()) {
        const cell = (key: Column): string => tidyCell(row[positions[key] ?? -1] ?? "", wanted[key].verbatim === true);
        const [file, label, split] = [cell("file"), cell("label"), cell("split")];
        yield entryOf(`row ${++count}`, { file, label, split, sequence: cell("sequence"), location: cell("location") });
      }
    },
  };
}

function entryOf(where: string, { file, label, split, sequence, location }: Record<Column, string>): CatalogEntry {
  return { kind: "row", where, file: plainPath(file), label, split, sequence, location };
}

/** Recognises `file,label` in either order, and the `ml_use,uri,label` of a dataset.csv. */
function headerless(rows: string[][]): Column[] | undefined {
  const isFile = (cell: string): boolean => hasImageExtension(cell) || isWebAddress(cell) || cell.startsWith("gs://");
  const fits: Partial<Record<Column, (cell: string) => boolean>> = {
    file: isFile,
    label: (cell) => !isFile(cell),
    split: (cell) => cell === "" || /^unassigned$/i.test(cell) || splitWord(cell) !== undefined,
  };
  const layouts: Column[][] = [
    ["file", "label"],
    ["label", "file"],
    ["split", "file", "label"],
  ];
  return layouts.find((layout) => {
    const matches = (row: string[]): boolean =>
      row.slice(layout.length).every((cell) => cell === "") && layout.every((key, at) => fits[key]?.(row[at] ?? ""));
    const labels = rows.map((row) => row[layout.indexOf("label")] ?? "").filter((label) => label !== "");
    // A list of files and their splits has no labels, and neither has a bare list of files.
    const labelled = labels.some((label) => splitWord(label) === undefined);
    return labelled && matches(rows[0] ?? []) && rows.filter(matches).length >= rows.length * 0.9;
  });
}
