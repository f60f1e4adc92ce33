/** Trainyard as a library. The command line is its first client. */
import { type CloudRunOptions, submitRequest } from "./cloud/run.js";
import { type Runner, typed } from "./requests.js";
import { type RunOptions, runRequest } from "./run.js";

export type {
  ArtifactKind,
  InputFile,
  InputPath,
  Integer,
  OutputFile,
  OutputPath,
} from "../functions/component/types.js";
export { pipelines } from "../functions/index.js";
export type {
  Encode,
  EncodedFeatures,
  EncodedValue,
  EncoderContext,
  EncoderRow,
  Validate,
} from "../functions/split/encoders/module/api.js";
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
export { type InspectedFile, type InspectOptions, inspect } from "./inspect.js";
export { type Embeddings, type Matches, type MatchOptions, match, openEmbeddings } from "./match.js";
export { listModels, type ModelVersion, promoteModel, rollBackModel } from "./models.js";
export { type ImagePrediction, type PredictOptions, predict } from "./predict.js";
export { type RequestFile, readRequestFile } from "./request-file.js";
export type * from "./requests.js";
export type { RunOptions, RunResult } from "./run.js";
export { getRun, listRuns, type RunDetails, type RunSummary } from "./runs.js";

/**
 * Runs a request to its end on this machine. It resolves when the run succeeds or a gate refuses its result, and
 * rejects with a TrainyardError when it fails.
 */
export const run: Runner<RunOptions> = typed(runRequest);

/** Runs a request on a deployed stack, and follows it to its end. Its inputs must be in the cloud or on the web. */
export const runInCloud: Runner<CloudRunOptions> = typed(submitRequest);
