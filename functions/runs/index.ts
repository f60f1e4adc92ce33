import type { DeclaredFunction } from "../../shared/define/functions.js";
import type { Pipeline } from "../../shared/define/pipeline.js";
import { checkQuiet } from "./check-quiet.js";
import { checkTasks } from "./check-tasks.js";
import { claimRun } from "./claim-run.js";
import { commit } from "./commit/index.js";
import { finishRun } from "./finish-run.js";
import { onRequest } from "./on-request.js";
import { onUpload } from "./on-upload.js";
import { reapRuns } from "./reap-runs.js";
import { rejectRequest } from "./reject-request.js";

/** The functions that start, carry and end the runs of any pipeline. */
export function runFunctions(pipelines: readonly Pipeline[]): DeclaredFunction[] {
  return [
    onUpload(pipelines),
    checkQuiet(pipelines),
    onRequest(pipelines),
    claimRun(pipelines),
    rejectRequest,
    checkTasks,
    commit,
    finishRun,
    reapRuns(pipelines),
  ];
}
