/** Each pipeline's request and result, as the library's users see them. */
import type { z } from "zod";
import type { ComponentOutcome } from "../functions/component/outcome.js";
import type { componentRequest } from "../functions/component/request.js";
import type { ImagesOutcome } from "../functions/images/outcome.js";
import type { imagesRequest } from "../functions/images/request.js";
import type { RequestFile } from "./request-file.js";
import type { RunResult } from "./run.js";

export type ImagesRequest = z.input<typeof imagesRequest>;
export type ImagesResult = RunResult<ImagesOutcome>;
export type ComponentRequest = z.input<typeof componentRequest>;
export type ComponentResult = RunResult<ComponentOutcome>;

/** A function that runs a request, and whose result has that pipeline's type. */
export interface Runner<Options> {
  (request: ImagesRequest, options?: Options): Promise<ImagesResult>;
  (request: ComponentRequest, options?: Options): Promise<ComponentResult>;
  (request: RequestFile, options?: Options): Promise<RunResult>;
}
