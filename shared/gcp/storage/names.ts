import { InputError, PermanentError } from "../../errors/index.js";

export interface Place {
  uri: string;
  bucket: string;
  /** Empty for the bucket itself. */
  name: string;
}

const LOCATION = /^gs:\/\/([a-z0-9][a-z0-9._-]{1,220}[a-z0-9])(?:\/(.*))?$/s;

/** Starts the name of a part that `compose` keeps for a moment. Listings pass over these. */
export const DRAFT_PREFIX = ".trainyard-draft-";

export function placeOf(uri: string): Place {
  const [, bucket, name = ""] = LOCATION.exec(uri) ?? [];
  if (bucket) return { uri, bucket, name };
  throw new InputError("unsupported-location", `${uri} is not a place in Cloud Storage`, {
    fix: "Give a location of the form gs://BUCKET/PATH, with the bucket's name in lower case.",
  });
}

export const MAX_OBJECT_NAME_BYTES = 1024;

/** The client would put the project's id in place of `{{projectId}}`, and so reach some other object. */
export function isUsable(name: string): boolean {
  return Buffer.byteLength(name) <= MAX_OBJECT_NAME_BYTES && !/[\r\n]|\{\{projectId\}\}/.test(name);
}

/** A name that ends in a slash is the placeholder that Google's console makes for a folder. */
export function namesAnObject({ name }: Place): boolean {
  return isUsable(name) && !/^\.{0,2}$|\/$/.test(name);
}

export function targetOf(uri: string): Place {
  const place = placeOf(uri);
  if (namesAnObject(place)) return place;
  throw new PermanentError("bad-path", `Cannot write ${uri}: an object cannot have that name`, {
    fix: "Choose a name inside the bucket, of at most 1,024 bytes and without line breaks.",
  });
}
