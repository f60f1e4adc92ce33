import { withoutSecrets } from "../../../shared/http/secrets.js";
import { hasScheme, isWebAddress, join, resolve, within } from "../../../shared/locations/index.js";
import type { ObjectInfo, ObjectReader } from "../../../shared/ports/objects.js";
import { bucketOf } from "../../../shared/settings/buckets.js";
import type { Settings } from "../../../shared/settings/index.js";
import type { ImagesRequest } from "../request.js";

/** Files under a web address or in someone else's public bucket are not looked at until they are fetched. */
export function isTakenAsFixed(base: string | undefined, { stack }: Settings): boolean {
  return base !== undefined && (isWebAddress(base) || stack?.publicBuckets.includes(bucketOf(base) ?? "") === true);
}

/** Turns a catalog's file names into ids and addresses. */
export class Addresses {
  private readonly base: string;
  private readonly prefix: string | undefined;

  constructor(
    catalogFolder: string,
    private readonly request: Pick<ImagesRequest, "baseUrl" | "stripPrefix">,
  ) {
    this.base = request.baseUrl ?? catalogFolder;
    this.prefix = request.stripPrefix?.replaceAll("\\", "/").normalize("NFC");
  }

  /** The shortest way to name a file. It stays the same when the catalog and its images move together. */
  nameOf(file: string): string {
    if (isWebAddress(file)) return file;
    const stripped = (this.prefix && within(this.prefix, file.normalize("NFC"))) || file;
    if (isWebAddress(this.base)) return hasScheme(stripped) ? stripped : join(stripped.replace(/^\/+/, ""));
    const location = resolve(this.base, stripped);
    return within(this.base, location) ?? (location === join(stripped) ? location : join(stripped));
  }

  isOnTheWeb(name: string): boolean {
    return isWebAddress(name) || (isWebAddress(this.base) && !hasScheme(name));
  }

  /** A name under a base URL may not climb out of it. */
  isUnsafe(name: string): boolean {
    return this.request.baseUrl !== undefined && this.isOnTheWeb(name) && /^\.\.(\/|$)/.test(name);
  }

  /** Where the file may be, best guess first. An accent can be stored in two forms, and systems disagree on which. */
  placesOf(name: string): string[] {
    if (isWebAddress(name)) return [name];
    const forms = /[^ -~]/.test(name) ? [...new Set([name, name.normalize("NFC"), name.normalize("NFD")])] : [name];
    return forms.map((form) => (this.isOnTheWeb(name) ? this.urlOf(form) : resolve(this.base, form)));
  }

  /** Looks for a file that is not on the web. */
  async find(objects: ObjectReader, name: string): Promise<ObjectInfo | undefined> {
    for (const place of this.placesOf(name)) {
      const info = place.startsWith("bq://") ? undefined : await objects.stat(place);
      if (info) return info;
    }
    return undefined;
  }

  /** What identifies the bytes of a file on the web. A base URL's password and query are left out, as tokens change. */
  identityOf(name: string): string {
    return isWebAddress(name) ? name : `${withoutSecrets(this.base).replace(/\/+$/, "")}/${name.normalize("NFC")}`;
  }

  private urlOf(name: string): string {
    const [, folder = "", query = ""] = /^(.*?)\/*(\?.*)?$/.exec(this.base) ?? [];
    const path = Buffer.from(name).toString().split("/").map(encodeURIComponent).join("/");
    return `${folder}/${path}${query}`;
  }
}
