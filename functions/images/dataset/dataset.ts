import { z } from "zod";
import { join } from "../../../shared/locations/index.js";
import type { Run } from "../../../shared/runs/run.js";
import { split } from "../../../shared/splits/index.js";
import { StoredFormat } from "../../../shared/stored/index.js";
import { picture } from "../fetching/arrival.js";
import { toAscii } from "../labels/dataset-names.js";

const datasetImage = picture.omit({ signature: true }).extend({
  id: z.string(),
  /** An index into the dataset's labels. */
  label: z.int(),
  use: z.enum([...split.options, "spare"]),
  given: split.nullable(),
  /** Where it will be, from the destination. */
  path: z.string(),
  group: z.int(),
  /** Shared by near duplicates. Spares have none. */
  likeness: z.int().nullable(),
});
export type DatasetImage = z.infer<typeof datasetImage>;

const dataset = z.object({
  labels: z.array(z.object({ label: z.string(), name: z.string() })),
  /** The sample by class and rank, and then the spares likewise. */
  images: z.array(datasetImage),
});
export type Dataset = z.infer<typeof dataset>;

const datasets = new StoredFormat("dataset", 1, dataset);
const location = (run: Run): string => join(run.scratch, "dataset.json");

export const saveDataset = (run: Run, value: Dataset): Promise<void> =>
  datasets.write(run.context.objects, location(run), value);
export const loadDataset = (run: Run): Promise<Dataset> => datasets.read(run.context.objects, location(run));

export function labelAt({ labels }: Pick<Dataset, "labels">, index: number): { label: string; name: string } {
  const found = labels[index];
  if (!found) throw new Error(`There is no label ${index}`);
  return found;
}

export const isFitted = ({ use }: DatasetImage): boolean => use === "training" || use === "validation";
export const isEvaluated = (image: DatasetImage): boolean => !isFitted(image);

/**
 * Only letters, digits and underscores of the catalog's name survive, so no name can lead out of the output. The
 * content's hash keeps apart the many files that are all called IMG_0001.
 */
export function imagePath(id: string, sha256: string, labelName: string, use: DatasetImage["use"]): string {
  const fileName =
    id
      .replace(/^(https?:[^?#]*).*$/is, "$1")
      .split("/")
      .at(-1) ?? "";
  const stem = toAscii(fileName.replace(/\.\w{1,5}$/, "")).slice(0, 60) || "image";
  return `${use === "spare" ? "spares" : "images"}/${labelName}/${stem}-${sha256.slice(0, 10)}.jpg`;
}

/** Whether a path from a destination has the shape that `imagePath` gives. */
export function isImagePath(path: string): boolean {
  return /^(images|spares)\/\w+\/\w+-[0-9a-f]{10}\.jpg$/.test(path);
}
