import { InputError } from "../../../shared/errors/index.js";
import { within } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { isClutter } from "../../../shared/tables/index.js";
import type { SourceRow } from "../encoders/encoder.js";

/** At any depth, since archives unpack into folders of their own. */
export async function* filesUnder(folder: string, objects: ObjectReader): AsyncGenerator<string> {
  const skip = (uri: string): boolean => isClutter(within(folder, uri) ?? "");
  for await (const { uri } of objects.list(folder, { skipFolder: skip })) if (!skip(uri)) yield uri;
}

export function notThisDataset(folder: string, dataset: string, lacking: string): InputError {
  return new InputError("not-this-dataset", `${folder} is not a folder of ${dataset}: it has no ${lacking}`, {
    fix: `Give the folder that ${dataset} was unpacked into.`,
  });
}

export function sourceRow(cells: Pick<SourceRow, "id" | "path" | "notes"> & Partial<SourceRow>): SourceRow {
  return { contours: "", label: "", group: "", split: "", columns: {}, ...cells };
}
