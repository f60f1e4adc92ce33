import { pipelines } from "../functions/index.js";
import type { Demo } from "../shared/define/pipeline.js";
import { findPipeline } from "../shared/define/requests.js";
import { FolderObjects } from "./adapters/folders/index.js";
import { toLocation } from "./home.js";

/** Generates sample input for a pipeline under `folder`, and returns the request that runs on it. */
export function prepareDemo(pipeline: string, folder: string, size?: "tiny"): Promise<Demo> {
  return findPipeline(pipelines, pipeline).demo(new FolderObjects(), toLocation(folder), size);
}
