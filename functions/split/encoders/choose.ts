import { closest } from "fastest-levenshtein";
import type { Context } from "../../../shared/define/functions.js";
import { InputError } from "../../../shared/errors/index.js";
import { join, within } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { BUILT_IN_ENCODERS } from "../../../shared/settings/encoders.js";
import { findSite } from "../../../shared/settings/site.js";
import type { SplitRequest } from "../request.js";
import { openManifest } from "../source/manifest.js";

const PICTURE = /\.(jpe?g|png|webp|gif|tiff?|bmp|avif)$/i;
const AUDIO = /\.(wave?|flac)$/i;

/** The request's encoder. An upload to the inbox has no way to name one, so there the manifest's first row decides. */
export async function chooseEncoder(request: SplitRequest, { objects, settings }: Context): Promise<string> {
  const { encoder, dataset, manifest } = request;
  const { stack } = settings;
  const names = [...BUILT_IN_ENCODERS, ...Object.keys(stack?.encoders ?? {})];
  if (dataset) return "transcription";
  if (encoder === undefined) {
    const likely = await likelyEncoder(request, objects);
    const site = findSite(settings);
    if (site && within(join(site.inbox, "split"), manifest)) return likely;
    throw new InputError("bad-request", "--encoder is missing", {
      fix: `Give one of ${names.join(", ")}, or your own module. This manifest looks like one for --encoder ${likely}.`,
    });
  }
  if (names.includes(encoder) || (!stack && encoder.includes("/"))) return encoder;
  const own = stack
    ? 'A stack runs no code from a bucket: list your module under its "encoders", run pulumi up, and give that name.'
    : "For your own module, give its path, as in ./encoder.ts.";
  const others = names.filter((name) => name !== closest(encoder, names));
  throw new InputError("unknown-encoder", `There is no encoder "${encoder}"`, {
    fix: `Give ${closest(encoder, names)}, or one of ${others.join(", ")}. ${own}`,
  });
}

async function likelyEncoder(request: SplitRequest, objects: ObjectReader): Promise<string> {
  const files = { path: "optional", notes: "optional", contours: "optional" } as const;
  for await (const rows of (await openManifest(request, { files }, objects)).rows()) {
    const row = rows.flatMap((one) => ("reason" in one || one.path === "" ? [] : [one]))[0];
    if (!row) break;
    if (PICTURE.test(row.path)) return "image";
    return AUDIO.test(row.path) && (row.notes || row.contours) ? "transcription" : "bytes";
  }
  return "table";
}
