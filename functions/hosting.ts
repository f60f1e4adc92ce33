import type { DeclaredFunction } from "../shared/define/functions.js";
import type { Pipeline } from "../shared/define/pipeline.js";
import { runFunctions } from "./runs/index.js";

/** Every function that hosting some of the pipelines takes, by name. */
export function functionsFor(hosted: readonly Pipeline[]): Map<string, DeclaredFunction> {
  const all = [...runFunctions(hosted), ...hosted.flatMap(({ functions }) => functions)];
  return new Map(all.map((declared) => [declared.name, declared]));
}
