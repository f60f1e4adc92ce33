import { type ApiRequest, invalid, jsonOf, type Reply } from "./exchange.js";
import type { Description, Key, Store } from "./store.js";

/** Small, so that an ordinary test object takes several calls. */
const REWRITE_BYTES_A_CALL = 2 ** 20;

export function remove(store: Store, key: Key, request: ApiRequest): Reply {
  request.authorize("storage.objects.delete", key.bucket);
  store.get(key, request.query.get("generation"));
  store.checkPrecondition(key, request);
  store.bucket(key.bucket).delete(key.name);
  return { status: 204 };
}

export function rewrite(store: Store, from: Key, to: Key, request: ApiRequest): Reply {
  request.authorize("storage.objects.get", from.bucket);
  const [generation, soFar = 0] = request.query.get("rewriteToken")?.split(":") ?? [];
  const { resource, bytes } = store.get(from, generation ?? request.query.get("sourceGeneration"));
  store.checkWrite(to, resource, request);
  const done = Math.min(Number(soFar) + REWRITE_BYTES_A_CALL, bytes.length);
  const progress = { kind: "storage#rewriteResponse", totalBytesRewritten: String(done), objectSize: resource.size };
  if (done < bytes.length)
    return { json: { ...progress, done: false, rewriteToken: `${resource.generation}:${done}` } };
  const { json, created } = store.write(to, bytes, resource, request);
  return { json: { ...progress, done: true, resource: json }, created };
}

interface ComposeBody {
  destination?: Description;
  sourceObjects?: { name: string; generation?: string | number }[];
}

export function compose(store: Store, to: Key, request: ApiRequest): Reply {
  request.authorize("storage.objects.get", to.bucket);
  const { destination, sourceObjects = [] } = jsonOf<ComposeBody>(request.body);
  if (sourceObjects.length === 0) throw invalid("You must provide at least one source component.");
  if (sourceObjects.length > 32) {
    throw invalid(`The number of source components provided (${sourceObjects.length}) exceeds the maximum (32)`);
  }
  const parts = sourceObjects.map(({ name, generation }) => store.get({ ...to, name }, generation?.toString()));
  const componentCount = parts.reduce((count, { resource }) => count + (resource.componentCount ?? 1), 0);
  return store.write(to, Buffer.concat(parts.map(({ bytes }) => bytes)), { ...destination, componentCount }, request);
}
