export { WorkflowFailure, WorkflowLoadError } from "./errors.js";
export { type Host, type HttpCall, HttpFault, type HttpReply } from "./host.js";
export { loadWorkflow } from "./load/workflow.js";
export { fromPrecompiled, toPrecompiled } from "./precompiled.js";
export { type ExecuteOptions, execute, type Outcome } from "./run/execute.js";
export type { Workflow } from "./syntax.js";
export type { Json } from "./values/value.js";
