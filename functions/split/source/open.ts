import { inBatches } from "../../../shared/collections/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { datasetLayout } from "../datasets/index.js";
import type { Encoder } from "../encoders/encoder.js";
import type { SplitRequest } from "../request.js";
import { openManifest, type Source } from "./manifest.js";
import { NO_COLUMN } from "./roles.js";

export async function openSource(request: SplitRequest, encoder: Encoder, objects: ObjectReader): Promise<Source> {
  if (!request.dataset) return openManifest(request, encoder, objects);
  const layout = await datasetLayout(request.dataset);
  const ignored = {
    ...(request.groupColumn === NO_COLUMN && { group: "" }),
    ...(request.splitColumn === NO_COLUMN && { split: "" }),
  };
  return {
    namesFiles: true,
    columns: [],
    async *rows() {
      for await (const rows of inBatches(layout.rows(request.manifest, objects, request), 256)) {
        yield rows.map((row) => ("reason" in row ? { ...row, intended: true } : { ...row, ...ignored }));
      }
    },
  };
}
