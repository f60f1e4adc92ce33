import { createHash } from "node:crypto";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { inBatches } from "../../../shared/collections/index.js";
import type { Context } from "../../../shared/define/functions.js";
import { digest } from "../../../shared/digest/index.js";
import { InputError } from "../../../shared/errors/index.js";
import { hasScheme, isWebAddress, join, within } from "../../../shared/locations/index.js";
import { SCRATCH_TRUSTED_MS } from "../../../shared/settings/index.js";
import type { Catalog } from "../catalog/index.js";
import { isImagePath } from "../dataset/dataset.js";
import type { ImagesRequest } from "../request.js";
import { Addresses, isTakenAsFixed } from "./addresses.js";
import { catalogOptions } from "./open.js";

export interface SourcePrint {
  fingerprint: string;
  /** The request's own prefix, or the one that had to be taken off for any file to be found. */
  stripPrefix: string | undefined;
}

interface Survey {
  digest: string;
  found: number;
  /** The leading folders that every path shares, and a few of the paths. */
  shared: string[] | undefined;
  examples: string[];
}

/** A digest of the catalog and of every file that it names, apart from those that are taken not to change. */
export async function fingerprintSource(
  catalog: Catalog,
  request: ImagesRequest,
  context: Context,
): Promise<SourcePrint> {
  const own = await Promise.all(catalog.files.map(async (uri) => (await context.objects.stat(uri))?.generation ?? ""));
  if (catalog.version) own.push(catalog.version);
  let { stripPrefix } = request;
  if (isTakenAsFixed(request.baseUrl, context.settings)) return { fingerprint: digest(own), stripPrefix };

  const listKey = digest([own, { ...catalogOptions(request), out: null }, request.table ?? null]);
  const paths = (): AsyncIterable<string> =>
    own.length > 0 ? rememberedPaths(catalog, listKey, context) : pathsIn(catalog);
  let result = await survey(paths(), new Addresses(catalog.folder, request), request, context);
  if (result.found === 0 && !stripPrefix) {
    stripPrefix = await findPrefix(result, catalog, request, context);
    if (stripPrefix)
      result = await survey(paths(), new Addresses(catalog.folder, { ...request, stripPrefix }), request, context);
  }
  return { fingerprint: digest([own, result.digest]), stripPrefix };
}

async function* pathsIn(catalog: Catalog): AsyncGenerator<string> {
  for await (const entry of catalog.entries(() => {})) {
    if ("file" in entry && entry.file && !isWebAddress(entry.file)) yield entry.file;
  }
}

/** Raise it when the same catalog would give other paths. */
const PATHS_VERSION = 2;

/** Parsing a large catalog takes a while, so its list of paths is kept for the next command. */
async function* rememberedPaths(catalog: Catalog, key: string, context: Context): AsyncGenerator<string> {
  const { objects, settings, clock } = context;
  const uri = join(settings.scratch, "catalog-paths", `${key}.v${PATHS_VERSION}.jsonl`);
  const kept = await objects.stat(uri);
  if (!kept || clock.nowMs() - kept.updatedMs > SCRATCH_TRUSTED_MS) await objects.write(uri, jsonBatches(catalog));
  for await (const line of createInterface({ input: Readable.from(objects.stream(uri)) })) {
    yield* JSON.parse(line) as string[];
  }
}

async function* jsonBatches(catalog: Catalog): AsyncGenerator<string> {
  for await (const batch of inBatches(pathsIn(catalog), 1000)) yield `${JSON.stringify(batch)}\n`;
}

async function survey(
  paths: AsyncIterable<string>,
  addresses: Addresses,
  { out }: ImagesRequest,
  { objects }: Context,
): Promise<Survey> {
  const hash = createHash("sha256");
  const result: Survey = { digest: "", found: 0, shared: undefined, examples: [] };
  for await (const batch of inBatches(paths, 64)) {
    const infos = await Promise.all(batch.map((path) => addresses.find(objects, addresses.nameOf(path))));
    for (const info of infos) if (info && out) refuseOwnImage(info.uri, out);
    hash.update(JSON.stringify([batch, infos.map((info) => info?.generation)]));
    result.found += infos.filter(Boolean).length;
    if (result.found > 0) continue;
    if (result.examples.length < 200) result.examples.push(...batch);
    for (const path of batch) result.shared = sharedStart(result.shared, path.split("/").slice(0, -1));
  }
  return { ...result, digest: hash.digest("hex") };
}

/** A commit renames or deletes the images of the one before it, so a catalog must not rely on them. */
function refuseOwnImage(uri: string, out: string): void {
  if (!isImagePath(within(out, uri) ?? "")) return;
  throw new InputError("output-overlaps-source", `The catalog names ${uri}, which a run into ${out} would replace`, {
    fix: "Give --out another folder.",
  });
}

function sharedStart(shared: string[] | undefined, folders: string[]): string[] {
  const differs = shared?.findIndex((folder, depth) => folder !== folders[depth]) ?? -1;
  return differs < 0 ? (shared ?? folders) : folders.slice(0, differs);
}

/**
 * A catalog made on another machine starts every path with folders that are not here. Taking off only what all the
 * paths share can never make two of them name one file.
 */
async function findPrefix(
  { shared = [], examples }: Survey,
  catalog: Catalog,
  request: ImagesRequest,
  { objects }: Context,
): Promise<string | undefined> {
  if (examples.some(hasScheme)) return undefined;
  for (let depth = 1; depth <= shared.length; depth++) {
    const stripPrefix = `${shared.slice(0, depth).join("/")}/`;
    const addresses = new Addresses(catalog.folder, { ...request, stripPrefix });
    for (const path of examples) if (await addresses.find(objects, addresses.nameOf(path))) return stripPrefix;
  }
  return undefined;
}
