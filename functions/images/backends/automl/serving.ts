/** A destination's endpoint. Each call looks at how it stands, and takes the next step towards how it should. */
import { z } from "zod";
import { type Context, Pending } from "../../../../shared/define/functions.js";
import { digest } from "../../../../shared/digest/index.js";
import { PermanentError } from "../../../../shared/errors/index.js";
import { baseName, join } from "../../../../shared/locations/index.js";
import type { Operation, ServingEndpoint, Vertex } from "../../../../shared/ports/vertex.js";
import { once } from "../../../../shared/runs/once.js";
import type { Run } from "../../../../shared/runs/run.js";
import { StoredFormat } from "../../../../shared/stored/index.js";
import { type ImagesRequest, outOf } from "../../request.js";
import { automlPath, namePrefix } from "./places.js";

interface Serving {
  run: Run<ImagesRequest>;
  vertex: Vertex;
}

type Deployed = ServingEndpoint["deployed"][number];

interface Change {
  name: string;
  start(): Promise<Operation>;
  /** Whether an endpoint with these models shows it to have been made. */
  shows(deployed: Deployed[]): boolean;
}

const undoings = new StoredFormat("undeployment", 1, z.object({ token: z.string() }));
const keyOf = (request: ImagesRequest): string => digest(outOf(request), 16);
const undoingOf = (request: ImagesRequest, { settings }: Context): string =>
  automlPath(settings, "undeployed", `${keyOf(request)}.json`);

/** Part of a deploying run's fingerprint, so that it does not count as finished once it has been undone. */
export async function lastUndoing(request: ImagesRequest, context: Context): Promise<string> {
  return (await undoings.find(context.objects, undoingOf(request, context)))?.token ?? "";
}

/** Returns the endpoint's name once it serves this model and no other. Its predecessor answers until then. */
export async function deployModel(serving: Serving, model: string): Promise<string | Pending> {
  const { run, vertex } = serving;
  const endpoint = await settledEndpoint(serving);
  if (endpoint instanceof Pending) return endpoint;
  if (!endpoint) {
    const wanted = { key: keyOf(run.request), displayName: namePrefix(run.request) };
    return change(serving, { name: "create", start: () => vertex.createEndpoint(wanted), shows: () => true });
  }
  // A name may give its project by id or by number.
  const isOurs = (one: Deployed): boolean => baseName(one.model) === baseName(model);
  const ours = endpoint.deployed.find(isOurs);
  if (!ours) {
    const start = (): Promise<Operation> => vertex.deploy(endpoint.name, model);
    return change(serving, { name: "deploy", start, shows: (deployed) => deployed.some(isOurs) });
  }
  const other = endpoint.deployed.find((one) => one !== ours);
  return other ? remove(serving, endpoint, other, ours) : endpoint.name;
}

/** Returns the emptied endpoint's name, or null if there is none. An empty one is free, and keeps its address. */
export async function undeployAll(serving: Serving): Promise<string | null | Pending> {
  const { request, context, record } = serving.run;
  if ((await lastUndoing(request, context)) !== record.token) {
    await undoings.write(context.objects, undoingOf(request, context), { token: record.token });
  }
  const endpoint = await settledEndpoint(serving);
  if (endpoint instanceof Pending) return endpoint;
  if (!endpoint) return null;
  const [first, ...rest] = endpoint.deployed.toSorted((a, b) => a.trafficPercent - b.trafficPercent);
  return first ? remove(serving, endpoint, first, rest.at(-1)) : endpoint.name;
}

function remove(serving: Serving, { name }: ServingEndpoint, { id }: Deployed, heir?: Deployed): Promise<Pending> {
  return change(serving, {
    name: `undeploy-${id}`,
    start: () => serving.vertex.undeploy(name, id, heir?.id),
    shows: (deployed) => deployed.every((one) => one.id !== id),
  });
}

/** A model that is still being deployed does not show in its endpoint, which is therefore read only at rest. */
async function settledEndpoint({ run, vertex }: Serving): Promise<ServingEndpoint | undefined | Pending> {
  const found = await vertex.endpoint(keyOf(run.request));
  if (!found) return undefined;
  if ((await vertex.operations(found.name)).some(({ done }) => !done)) return new Pending();
  return vertex.endpoint(keyOf(run.request));
}

/** Starts a change once in a run, and throws if it has ended without effect. */
async function change({ run, vertex }: Serving, { name, start, shows }: Change): Promise<Pending> {
  const made = await once(run.context, join(run.state, "automl", name), {
    create: async () => ({ name: (await start()).name }),
  });
  if (made instanceof Pending) return made;
  const operation = await vertex.operation(made.name);
  if (operation && !operation.done) return new Pending();
  const endpoint = await vertex.endpoint(keyOf(run.request));
  if (endpoint && shows(endpoint.deployed)) return new Pending();
  const reason = operation?.error ?? "something else has changed it since";
  throw new PermanentError("automl-endpoint", `The endpoint for ${run.request.out} could not be changed: ${reason}`, {
    fix: "Run the same request again, which trains nothing. Whatever the endpoint served is still billed.",
  });
}
