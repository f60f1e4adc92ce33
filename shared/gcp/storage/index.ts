import {
  type ByteRange,
  type ListOptions,
  notFound,
  type ObjectContent,
  type ObjectInfo,
  type Objects,
  type Precondition,
} from "../../ports/objects.js";
import type { Connection } from "../connection.js";
import { googleStatus } from "../errors.js";
import { type Client, infoOf, objectResource, openClient, type Patience } from "./client.js";
import { compose } from "./compose.js";
import { download, downloadInPieces } from "./download.js";
import { explain, isMissingObject } from "./errors.js";
import { Listing } from "./listing.js";
import { isUsable, namesAnObject, type Place, placeOf, targetOf } from "./names.js";
import { upload } from "./upload.js";

/** The objects port on Cloud Storage, for gs:// locations. */
export class CloudStorageObjects implements Objects {
  private opening: Promise<Client> | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly patience: Patience = {},
  ) {}

  async stat(uri: string): Promise<ObjectInfo | undefined> {
    const place = placeOf(uri);
    if (!namesAnObject(place)) return undefined;
    const client = await this.client();
    try {
      const [resource] = await client.retrying(() => client.file(place).getMetadata());
      return infoOf(place.bucket, objectResource.parse(resource));
    } catch (error) {
      if (isMissingObject(error)) return undefined;
      throw explain(error, place, "read");
    }
  }

  async read(uri: string, range?: ByteRange): Promise<Buffer> {
    const place = sourceOf(uri);
    if (range && range.end <= range.start) return this.mustExist(uri).then(() => Buffer.alloc(0));
    return download(await this.client(), place, range).catch((error: unknown) => {
      throw explain(error, place, "read");
    });
  }

  async *stream(uri: string, range?: ByteRange): AsyncGenerator<Buffer> {
    const place = sourceOf(uri);
    if (range && range.end <= range.start) return await this.mustExist(uri);
    try {
      yield* downloadInPieces(await this.client(), place, range);
    } catch (error) {
      throw explain(error, place, "read");
    }
  }

  async write(uri: string, content: ObjectContent, precondition: Precondition = {}): Promise<void> {
    const place = targetOf(uri);
    await upload(await this.client(), place, content, precondition).catch((error: unknown) => {
      throw explain(error, place, "write");
    });
  }

  async *list(folder: string, options: ListOptions = {}): AsyncGenerator<ObjectInfo> {
    const place = placeOf(folder);
    if (!isUsable(place.name)) return;
    try {
      yield* new Listing(await this.client(), place, options).objects();
    } catch (error) {
      throw explain(error, place, "list");
    }
  }

  async copy(from: string, to: string, generation?: string): Promise<void> {
    const [source, target] = [sourceOf(from), targetOf(to)];
    const client = await this.client();
    try {
      // The client goes on calling until a long rewrite is done.
      await client.retrying(() => client.file(source, generation).copy(client.file(target)));
    } catch (error) {
      // The answer does not say which end was missing or forbidden.
      const status = googleStatus(error);
      if (status === "not-found" || status === "denied") await this.mustExist(from, generation);
      throw explain(error, target, "write");
    }
  }

  async move(from: string, to: string, generation?: string): Promise<void> {
    if (from === to) return this.mustExist(from, generation);
    await this.copy(from, to, generation);
    await this.delete(from);
  }

  async compose(sources: readonly string[], to: string): Promise<void> {
    if (sources.length === 0) return this.write(to, "");
    await compose(await this.client(), this, sources.map(placeOf), targetOf(to));
  }

  async delete(uri: string, { ifGeneration }: Precondition = {}): Promise<void> {
    const place = placeOf(uri);
    if (!namesAnObject(place)) return;
    const client = await this.client();
    const options = ifGeneration === undefined ? {} : { ifGenerationMatch: ifGeneration };
    try {
      await client.retrying(() => client.file(place).delete({ ...options }));
    } catch (error) {
      if (isMissingObject(error)) return;
      if (googleStatus(error) === "precondition-failed" && !(await this.stat(uri))) return;
      throw explain(error, place, "delete");
    }
  }

  async removeEmptyFolder(_folder: string): Promise<void> {}

  private client(): Promise<Client> {
    this.opening ??= openClient(this.connection, this.patience);
    return this.opening;
  }

  private async mustExist(uri: string, generation?: string): Promise<void> {
    const info = await this.stat(uri);
    if (!info || (generation !== undefined && info.generation !== generation)) throw notFound(uri);
  }
}

function sourceOf(uri: string): Place {
  const place = placeOf(uri);
  if (!namesAnObject(place)) throw notFound(uri);
  return place;
}
