/** Each pipeline's request and result, as the library's users see them. */
import type { z } from "zod";
import type { ComponentOutcome } from "../functions/component/outcome.js";
import type { componentRequest } from "../functions/component/request.js";
import type { EmbeddingsOutcome } from "../functions/embeddings/outcome.js";
import type { embeddingsRequest } from "../functions/embeddings/request.js";
import type { ImagesOutcome } from "../functions/images/outcome.js";
import type { imagesRequest } from "../functions/images/request.js";
import type { ShuffleOutcome } from "../functions/shuffle/outcome.js";
import type { shuffleRequest } from "../functions/shuffle/request.js";
import type { SplitOutcome } from "../functions/split/outcome.js";
import type { splitRequest } from "../functions/split/request.js";
import type { RequestFile } from "./request-file.js";
import type { RunResult } from "./run.js";

export type ImagesRequest = z.input<typeof imagesRequest>;
export type ImagesResult = RunResult<ImagesOutcome>;
export type ComponentRequest = z.input<typeof componentRequest>;
export type ComponentResult = RunResult<ComponentOutcome>;
export type EmbeddingsRequest = z.input<typeof embeddingsRequest>;
export type EmbeddingsResult = RunResult<EmbeddingsOutcome>;
export type ShuffleRequest = z.input<typeof shuffleRequest>;
export type ShuffleResult = RunResult<ShuffleOutcome>;
export type SplitRequest = z.input<typeof splitRequest>;
export type SplitResult = RunResult<SplitOutcome>;

/** A function that runs a request, and whose result has that pipeline's type. */
export interface Runner<Options> {
  (request: ImagesRequest, options?: Options): Promise<ImagesResult>;
  (request: ComponentRequest, options?: Options): Promise<ComponentResult>;
  (request: EmbeddingsRequest, options?: Options): Promise<EmbeddingsResult>;
  (request: ShuffleRequest, options?: Options): Promise<ShuffleResult>;
  (request: SplitRequest, options?: Options): Promise<SplitResult>;
  (request: RequestFile, options?: Options): Promise<RunResult>;
}

/** A run's outcome has passed its own pipeline's schema, which the untyped function cannot say. */
export function typed<Options>(
  run: (request: Record<string, unknown>, options?: Options) => Promise<unknown>,
): Runner<Options> {
  return run as Runner<Options>;
}
