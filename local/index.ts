/** Trainyard as a library. The command line is its first client. */
import type { z } from "zod";
import type { ImagesOutcome } from "../functions/images/outcome.js";
import type { imagesRequest } from "../functions/images/request.js";
import { type CloudRunOptions, submitRequest } from "./cloud/run.js";
import type { RequestFile } from "./request-file.js";
import { type RunOptions, type RunResult, runRequest } from "./run.js";

export { pipelines } from "../functions/index.js";
export type { Pipeline } from "../shared/define/pipeline.js";
export { InputError, PermanentError, TrainyardError, TransientError } from "../shared/errors/index.js";
export type { LogEntry } from "../shared/ports/log.js";
export type { Promotion } from "../shared/registry/promote.js";
export { type DoctorOptions, doctor, type Finding } from "./cloud/doctor.js";
export type { CloudRunOptions } from "./cloud/run.js";
export { cancelCloudRun, getCloudRun, listCloudRuns } from "./cloud/runs.js";
export type { CloudOptions } from "./cloud/stack.js";
export { prepareDemo } from "./demo.js";
export type { RunEvent } from "./events.js";
export { listModels, type ModelVersion, promoteModel, rollBackModel } from "./models.js";
export { type ImagePrediction, type PredictOptions, predict } from "./predict.js";
export { type RequestFile, readRequestFile } from "./request-file.js";
export type { RunOptions, RunResult } from "./run.js";
export { getRun, listRuns, type RunDetails, type RunSummary } from "./runs.js";

export type ImagesRequest = z.input<typeof imagesRequest>;
export type ImagesResult = RunResult<ImagesOutcome>;

/**
 * Runs a request to its end on this machine. It resolves when the run succeeds or a gate refuses its result, and
 * rejects with a TrainyardError when it fails.
 */
export function run(request: ImagesRequest, options?: RunOptions): Promise<ImagesResult>;
export function run(request: RequestFile, options?: RunOptions): Promise<RunResult>;
export function run(request: unknown, options?: RunOptions): Promise<RunResult> {
  return runRequest(request, options);
}

/** Runs a request on a deployed stack, and follows it to its end. Its inputs must be in the cloud or on the web. */
export function runInCloud(request: ImagesRequest, options?: CloudRunOptions): Promise<ImagesResult>;
export function runInCloud(request: RequestFile, options?: CloudRunOptions): Promise<RunResult>;
export function runInCloud(request: Record<string, unknown>, options?: CloudRunOptions): Promise<RunResult> {
  return submitRequest(request, options);
}
