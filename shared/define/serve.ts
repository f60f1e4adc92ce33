/** A step's side of its HTTP exchange with the workflow, the same on every platform. */
import { z } from "zod";
import {
  type ErrorBody,
  errorBody,
  InputError,
  PermanentError,
  type TrainyardError,
  toTrainyardError,
} from "../errors/index.js";
import { type Log, withFields } from "../ports/log.js";
import { type Context, type Endpoint, Pending, type Service, type Step } from "./functions.js";

export const stepCall = z.object({ input: z.unknown(), cursor: z.unknown().optional() });

export const stepAnswer = z.discriminatedUnion("pending", [
  z.object({ pending: z.literal(false), output: z.unknown() }),
  z.object({
    pending: z.literal(true),
    cursor: z.unknown(),
    behind: z.object({ execution: z.string(), reason: z.string() }).optional(),
  }),
]);

export type StepReply =
  { status: 200; body: z.infer<typeof stepAnswer> } | { status: 400 | 422 | 503; body: ErrorBody };

const STATUS = { input: 400, permanent: 422, transient: 503 } as const;

const namesRun = z.object({ input: z.object({ run: z.object({ id: z.string() }) }) });

/** Never throws: the workflow needs a status and a body to branch on. */
export async function serveStep(step: Step, body: unknown, context: Context<Service>): Promise<StepReply> {
  const log = withFields(context.log, { function: step.name, run: namesRun.safeParse(body).data?.input.run.id });
  const startMs = context.clock.nowMs();
  try {
    const call = stepCall.extend({ input: step.input }).safeParse(body);
    if (!call.success) {
      throw new PermanentError("bad-call", `${step.name} was called wrongly: ${z.prettifyError(call.error)}`, {
        fix: "Build the workflows and the functions from the same version of Trainyard.",
      });
    }
    const output = await step.run(call.data.input, { ...context, log }, call.data.cursor ?? null);
    if (output instanceof Pending) return { status: 200, body: { pending: true, ...output } };
    log.write({ severity: "INFO", message: "Step finished", durationMs: context.clock.nowMs() - startMs });
    return { status: 200, body: { pending: false, output: step.output.parse(output) } };
  } catch (thrown) {
    const error = logFailure(log, thrown);
    return { status: STATUS[error.kind], body: error.toJSON() };
  }
}

export type EndpointReply = { status: 200; body: unknown } | { status: 400 | 404 | 405 | 422 | 503; body: ErrorBody };

export async function serveEndpoint(
  endpoint: Endpoint,
  body: unknown,
  context: Context<Service>,
  line: { method: string; path: string } = { method: "POST", path: "/" },
): Promise<EndpointReply> {
  const log = withFields(context.log, { function: endpoint.name });
  try {
    const input = endpoint.input.safeParse(endpoint.inputOf ? endpoint.inputOf({ ...line, body }) : body);
    if (input.success) return { status: 200, body: await endpoint.run(input.data, { ...context, log }) };
    const fix = `Send a JSON body that fits this schema: ${JSON.stringify(z.toJSONSchema(endpoint.input, { io: "input" }))}`;
    throw new InputError("bad-request", z.prettifyError(input.error), { fix });
  } catch (thrown) {
    const error = logFailure(log, thrown);
    return { status: endpoint.statuses?.[error.code] ?? STATUS[error.kind], body: error.toJSON() };
  }
}

export function logFailure(log: Log, thrown: unknown): TrainyardError {
  const error = toTrainyardError(thrown);
  const stack = error.code === "internal" && thrown instanceof Error ? thrown.stack : undefined;
  log.write({ severity: error.kind === "transient" ? "WARNING" : "ERROR", ...error.toJSON(), stack });
  return error;
}

const raised = z.object({ body: z.unknown().optional(), message: z.string().optional(), code: z.unknown().optional() });

/** Whatever a workflow caught or died of, as one of our errors. */
export function fromWorkflowError(payload: unknown): ErrorBody {
  const { body, message, code } = raised.safeParse(payload).data ?? {};
  const ours = errorBody.safeParse(body).data ?? errorBody.safeParse(payload).data;
  if (ours) return ours;
  // Our functions never give these statuses, so it was the platform that turned the call away.
  const fix = [401, 403, 404].includes(Number(code))
    ? 'A function is missing, or the workflow may not call it. Run "pulumi up --refresh", then send the request again.'
    : "Run the same command again: it goes on from where it stopped.";
  return { kind: "transient", code: "workflow-failed", message: message ?? JSON.stringify(payload), fix };
}
