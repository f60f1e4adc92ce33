/** What the two endpoints share: the original's paths and instances, and finding the version that a call means. */
import { z } from "zod";
import type { Context } from "../../../shared/define/functions.js";
import { InputError } from "../../../shared/errors/index.js";
import { isAbsolute, join } from "../../../shared/locations/index.js";
import { versionFolder } from "../../../shared/registry/index.js";
import { isRecord, quote } from "../../../shared/tables/index.js";
import { formatNumber, someOf } from "../../../shared/text/index.js";
import { MAX_INSTANCES, MAX_QUERY_IDS } from "../limits.js";
import { Shelf } from "./shelf.js";
import type { OpenVersion } from "./version.js";

/** A longer number would have lost digits on its way. */
const id = z.union([z.string().min(1), z.int().transform(String)]);
const ids = z.array(id).min(1).max(MAX_QUERY_IDS);
const query = z.union([z.string().regex(/\S/, "The query is empty"), z.int().transform(String), ids]);
const show = z.unknown().optional();

const instance = z.union(
  [
    query.transform((given) => ({ query: given, show: undefined })),
    z.object({ query, show }),
    z.object({ ids, show }).transform((given) => ({ query: given.ids, show: given.show })),
  ],
  { error: 'An instance needs one id or more, as {"query": "id1 id2"} or {"ids": ["id 1", "id 2"]}' },
);

export const call = z.object({
  /** A location, or in the cloud the NAME of `embeddings/NAME` in the output bucket. */
  model: z.string({ error: "Name the model, in the body or in a path such as /v1/models/NAME:predict" }).min(1),
  /** By default the current one. */
  version: z
    .string()
    .regex(/^(v?\d+|current)$/)
    .optional(),
  /** Null asks only whether the model is ready. */
  instances: z.array(instance).min(1).max(MAX_INSTANCES).nullable(),
});
export type Call = z.infer<typeof call>;

const STATUSES = {
  "no-route": 404,
  "no-version": 404,
  "no-current-version": 404,
  "unknown-ids": 404,
  "wrong-method": 405,
} as const;

const ROUTE = /\/v1\/models\/([\w.-]+)(?:\/versions\/(\w+))?(:predict)?\/?$/;

export function inputOf({ method, path, body }: { method: string; path: string; body: unknown }): unknown {
  const [route, model, version, predict] = ROUTE.exec(path) ?? [];
  const fix = "POST to /v1/models/NAME:predict, or GET /v1/models/NAME to see whether it is ready.";
  if (!route && !/^(\/[\w-]*)?$/.test(path)) throw new InputError("no-route", `Nothing is served at ${path}`, { fix });
  if (route && !predict && method === "GET") return { model, version, instances: null };
  if (method !== "POST") throw new InputError("wrong-method", `${method} is not served at ${path}`, { fix });
  if (!isRecord(body)) return body;
  refuseTooMany(body.instances);
  return { ...body, ...(model && { model }), ...(version && { version }), instances: body.instances ?? undefined };
}

/** Before the schema, which would first find fault with each of a million elements. */
function refuseTooMany(instances: unknown): void {
  if (!Array.isArray(instances)) return;
  const isLong = (list: unknown): boolean => Array.isArray(list) && list.length > MAX_QUERY_IDS;
  const isLongQuery = (one: unknown): boolean => (isRecord(one) ? isLong(one.query) || isLong(one.ids) : isLong(one));
  if (instances.length <= MAX_INSTANCES && !instances.some(isLongQuery)) return;
  const most = `${formatNumber(MAX_INSTANCES)} instances, each of up to ${formatNumber(MAX_QUERY_IDS)} ids`;
  throw new InputError("bad-request", `A call may have up to ${most}`, { fix: "Send fewer at a time." });
}

const shelf = new Shelf();

/** Answers each instance from one version. A call in which no id at all is known is an error. */
export async function answerEach<T extends { unknown: string[] }>(
  { model, version = "current", instances }: Call,
  { objects, settings: { stack } }: Context,
  answer: (open: OpenVersion, ids: string[], show: unknown) => T,
): Promise<{ version: string; predictions: T[] }> {
  const out = stack && !isAbsolute(model) ? join(`gs://${stack.buckets.output}/embeddings`, model) : join(model);
  const open = await shelf.take(objects, version === "current" ? out : versionFolder(out, version.replace(/^v?/, "v")));
  const asked = (instances ?? []).map((one) => ({
    ids: typeof one.query === "string" ? open.idsIn(one.query) : one.query,
    show: one.show,
  }));
  const all = [...new Set(asked.flatMap((one) => one.ids))];
  if (all.length > 0 && !all.some((one) => open.matcher.has(open.spelled(one)))) throw unknownIds(all, open.version);
  return { version: open.version, predictions: asked.map((one) => answer(open, one.ids, one.show)) };
}

export function unknownIds(unknown: readonly string[], version: string): InputError {
  return new InputError("unknown-ids", `${version} has no vector for ${someOf(unknown.map(quote), 20)}`, {
    fix: "Give ids exactly as the source has them. dropped.csv lists the items that the filters left out.",
  });
}

/** What the two endpoints declare alike. */
export const SERVES_CALLS = {
  memoryMiB: 2048,
  timeoutSeconds: 300,
  reads: ["output"],
  writes: [],
  uses: [],
  inputOf,
  statuses: STATUSES,
  input: call,
} as const;
