import { within } from "../../../shared/locations/index.js";
import type { ListOptions, ObjectInfo } from "../../../shared/ports/objects.js";
import { FolderObjects } from "../../adapters/folders/index.js";
import { statPath } from "../../adapters/folders/listing.js";

/**
 * Folders as the triggers see them. An object's time in a bucket is that of its upload, but a copied photo keeps the
 * time that its camera gave it, which may be years ago or in the future. So the inbox lists the time of arrival.
 */
export class InboxObjects extends FolderObjects {
  constructor(
    private readonly inbox: string,
    private readonly isArriving: (uri: string) => boolean,
  ) {
    super();
  }

  override async *list(folder: string, options?: ListOptions): AsyncGenerator<ObjectInfo> {
    for await (const info of super.list(folder, options)) {
      if (!within(this.inbox, info.uri)) yield info;
      else if (this.isArriving(info.uri)) yield { ...info, updatedMs: Date.now() };
      else yield { ...info, updatedMs: Number((await statPath(info.uri))?.ctimeMs ?? info.updatedMs) };
    }
  }
}
