import { isWebAddress } from "../locations/index.js";

/** An address as it may be shown or passed around: a password or a signed query is for the host alone. */
export function withoutSecrets(location: string): string {
  return isWebAddress(location) ? location.replace(/(?<=^https?:\/\/)[^/?]*@|\?.*$/gi, "") : location;
}
