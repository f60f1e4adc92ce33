import type { Context } from "../../../shared/define/functions.js";
import { sha256 } from "../../../shared/digest/index.js";
import { hasCode, messageOf } from "../../../shared/errors/index.js";
import { join } from "../../../shared/locations/index.js";
import { inspectPicture } from "../../../shared/pictures/index.js";
import type { ObjectInfo } from "../../../shared/ports/objects.js";
import { unlessMissing } from "../../../shared/stored/index.js";
import { formatBytes } from "../../../shared/text/index.js";
import { type ImagesRequest, outOf } from "../request.js";
import type { Addresses } from "../sources/addresses.js";
import type { Failure, Picture } from "./arrival.js";
import type { Downloader } from "./downloader.js";
import { imageKey, mayExpire, type StoredImage, stagedLocation } from "./store.js";

export interface Fetching {
  request: ImagesRequest;
  addresses: Addresses;
  downloader: Downloader;
  context: Context;
}

export interface Origin {
  key: string;
  /** Undefined for a file on the web. */
  file?: ObjectInfo;
}

/** Undefined when a file that should be in a folder or a bucket is not. */
export async function originOf(name: string, fetching: Omit<Fetching, "downloader">): Promise<Origin | undefined> {
  const { addresses, request, context } = fetching;
  if (addresses.isOnTheWeb(name)) return { key: imageKey(addresses.identityOf(name), request) };
  const file = await addresses.find(context.objects, name);
  return file && { file, key: imageKey(`${file.uri}\n${file.generation}`, request) };
}

/** Gets one image checked and stored, going to its source only if no sound copy is stored already. */
export async function obtain(
  name: string,
  stored: StoredImage | undefined,
  fetching: Fetching,
): Promise<Picture | Failure> {
  const { request, context, addresses, downloader } = fetching;
  const { objects } = context;
  const origin = await originOf(name, fetching);
  if (!origin) return lasting("missing-file", `There is no file at ${addresses.placesOf(name)[0]}`);
  const { key, file } = origin;
  const staged = stagedLocation(key, request, context);

  const check = async (bytes: Buffer, at: string, store: boolean): Promise<Picture | Failure> => {
    const inspection = await inspectPicture(bytes, { maxSide: request.maxSide });
    if (!inspection.ok) return lasting(inspection.reason, inspection.detail);
    if (store) await objects.write(at, inspection.jpeg);
    return { key, at, size: inspection.jpeg.length, ...inspection.facts };
  };

  if (stored?.key === key) {
    const at = join(outOf(request), stored.path);
    const bytes = await unlessMissing(objects.read(at));
    if (bytes && sha256(bytes) === stored.sha256) return check(bytes, at, false);
  }
  const stagedInfo = await objects.stat(staged);
  const stagedBytes = stagedInfo && (await unlessMissing(objects.read(staged)));
  if (stagedBytes) {
    const result = await check(stagedBytes, staged, mayExpire(stagedInfo.updatedMs, context));
    if ("key" in result) return result;
  }
  const bytes = file ? await readFile(file, fetching) : await downloader.get(addresses.placesOf(name));
  return Buffer.isBuffer(bytes) ? check(bytes, staged, true) : bytes;
}

async function readFile({ uri, size }: ObjectInfo, { request, context }: Fetching): Promise<Buffer | Failure> {
  const maxBytes = maxBytesOf(request);
  if (size > maxBytes) return lasting("too-large", `The file is larger than ${formatBytes(maxBytes)}`);
  try {
    return await context.objects.read(uri);
  } catch (error) {
    if (hasCode(error, "not-found")) return lasting("missing-file", messageOf(error));
    // One bad sector or locked file must not cost the whole run.
    if (hasCode(error, "access-denied", "file-system"))
      return { reason: "unreadable", detail: messageOf(error), passing: true };
    throw error;
  }
}

export function maxBytesOf({ maxFileMb }: ImagesRequest): number {
  return Math.round(maxFileMb * 1e6);
}

function lasting(reason: string, detail: string): Failure {
  return { reason, detail, passing: false };
}
