import { pipelines } from "../../functions/index.js";
import { DATA_FOLDER } from "../../functions/runs/on-upload.js";
import { mapLocations } from "../../shared/define/locations.js";
import { findPipeline } from "../../shared/define/requests.js";
import { baseName, join, within } from "../../shared/locations/index.js";
import { prepareDemo } from "../demo.js";
import { requestText } from "./runs/details.js";

/** Generates a pipeline's demo data in the inbox, where it starts nothing, and gives a request that runs on it. */
export async function prepareExample(name: string, inbox: string, size?: "tiny"): Promise<string> {
  const pipeline = findPipeline(pipelines, name);
  const { request } = await prepareDemo(
    name,
    join(inbox, DATA_FOLDER, size ? "tiny-examples" : "examples", name),
    size,
  );
  return requestText(
    mapLocations(pipeline, request, (location, option) => {
      if (option.name === pipeline.outputOption) return "example";
      return option.writes ? `example/${baseName(location)}` : (within(inbox, location) ?? location);
    }),
  );
}
