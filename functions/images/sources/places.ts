import type { Context } from "../../../shared/define/functions.js";
import { InputError } from "../../../shared/errors/index.js";
import { hasScheme, isWebAddress } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { mustBeUsableFolder } from "../../../shared/runs/places.js";
import type { ImagesRequest } from "../request.js";

/** Refuses an --out or a --base-url that cannot work, before a large catalog is read to find that out. */
export async function checkPlaces({ out, baseUrl }: ImagesRequest, { objects }: Context): Promise<void> {
  if (out) await mustBeUsableFolder(objects, out, "--out");
  if (baseUrl === undefined || baseUrl.startsWith("gs://")) return;
  if (isWebAddress(baseUrl) ? URL.canParse(baseUrl) : !hasScheme(baseUrl) && (await holdsFiles(objects, baseUrl)))
    return;
  throw new InputError("bad-request", `--base-url ${baseUrl} is neither a web address nor a folder with files in it`, {
    fix: "Give an address that starts with https://, http:// or gs://, or the folder that holds the images.",
  });
}

async function holdsFiles(objects: ObjectReader, folder: string): Promise<boolean> {
  for await (const _file of objects.list(folder)) return true;
  return false;
}
