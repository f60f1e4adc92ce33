import type { Pipeline } from "../shared/define/pipeline.js";
import { component } from "./component/pipeline.js";
import { embeddings } from "./embeddings/pipeline.js";
import { images } from "./images/pipeline.js";
import { SETTLE_WORKFLOW } from "./runs/quiet.js";
import { shuffle } from "./shuffle/pipeline.js";
import { split } from "./split/pipeline.js";

export { functionsFor } from "./hosting.js";

export const pipelines: readonly Pipeline[] = [images, shuffle, split, embeddings, component];

/** Every workflow that hosting them takes. Each is built as `dist/workflows/NAME.workflows.yaml`. */
export function workflowsFor(hosted: readonly Pipeline[]): string[] {
  return [...hosted.map(({ name }) => name), SETTLE_WORKFLOW];
}
