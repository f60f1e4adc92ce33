import { Readable } from "node:stream";
import { type Context, Hono } from "hono";
import { InputError } from "../../../shared/errors/index.js";
import { extension, join } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { findSubject } from "../runs/details.js";
import { findManifest, isReallyUnder, listsFile } from "../runs/outputs.js";
import type { Yard } from "../yard.js";

/** Without allow-same-origin, a page among the outputs is a stranger to the server, and it can reach nothing else. */
const SANDBOX = [
  "sandbox allow-scripts allow-downloads",
  "default-src 'none'",
  "img-src data:",
  "media-src data:",
  "style-src 'unsafe-inline'",
  "script-src 'unsafe-inline'",
  "frame-ancestors 'self'",
].join("; ");

const TEXT = "text/plain; charset=utf-8";

/** Anything else, SVG included, is only downloaded. */
const SHOWN = new Map([
  [".html", "text/html; charset=utf-8"],
  [".jpg", "image/jpeg"],
  [".png", "image/png"],
  ...[".json", ".jsonl", ".yaml", ".txt", ".log", ".pbtxt", ""].map((ending) => [ending, TEXT] as const),
]);

export function fileRoutes(yard: Yard): Hono {
  return new Hono().get("/files/:id/:path{.+}", async (c) => {
    const { run, place } = await findSubject(yard, c.req.param("id"));
    const path = c.req.param("path");
    const manifest = await findManifest(yard.objects, place);
    const isOwn = place && manifest && manifest.run === run && listsFile(manifest, path);
    if (!isOwn || !(await isReallyUnder(place.folder, path))) throw noFile(path);
    return sendFile(c, yard.objects, join(place.folder, path));
  });
}

export async function sendFile(c: Context, objects: ObjectReader, location: string): Promise<Response> {
  if (!(await objects.stat(location))) throw noFile(location);
  const type = SHOWN.get(extension(location));
  c.header("Content-Security-Policy", SANDBOX);
  c.header("Content-Type", type ?? "application/octet-stream");
  if (!type) c.header("Content-Disposition", "attachment");
  return c.body(Readable.toWeb(Readable.from(objects.stream(location))) as ReadableStream);
}

function noFile(path: string): InputError {
  return new InputError("not-found", `${path} is not one of this run's files`, {
    fix: "It may have been moved, or replaced by a later run's.",
  });
}
