import type { DeclaredFunction } from "../shared/define/functions.js";
import type { Pipeline } from "../shared/define/pipeline.js";
import { component } from "./component/pipeline.js";
import { embeddings } from "./embeddings/pipeline.js";
import { images } from "./images/pipeline.js";
import { runFunctions } from "./runs/index.js";
import { SETTLE_WORKFLOW } from "./runs/quiet.js";
import { shuffle } from "./shuffle/pipeline.js";
import { split } from "./split/pipeline.js";

export const pipelines: readonly Pipeline[] = [images, shuffle, split, embeddings, component];

/** Every function that hosting some of the pipelines takes, by name. */
export function functionsFor(hosted: readonly Pipeline[]): Map<string, DeclaredFunction> {
  const all = [...runFunctions(hosted), ...hosted.flatMap(({ functions }) => functions)];
  return new Map(all.map((declared) => [declared.name, declared]));
}

/** Every workflow that hosting them takes. Each is built as `dist/workflows/NAME.workflows.yaml`. */
export function workflowsFor(hosted: readonly Pipeline[]): string[] {
  return [...hosted.map(({ name }) => name), SETTLE_WORKFLOW];
}
