import {
  type ByteRange,
  type ListOptions,
  type Move,
  notFound,
  type ObjectContent,
  type ObjectInfo,
  type Objects,
  type Precondition,
  type WriteOptions,
} from "../../shared/ports/objects.js";

const isInCloud = (uri: string): boolean => uri.startsWith("gs://");

/** Folders and Cloud Storage as one store. The cloud side is opened at the first gs:// location, and never otherwise. */
export class RoutedObjects implements Objects {
  private cloud: Objects | undefined;

  constructor(
    private readonly folders: Objects,
    private readonly openCloud: () => Objects,
  ) {}

  async stat(uri: string): Promise<ObjectInfo | undefined> {
    return this.storeOf(uri).stat(uri);
  }

  async read(uri: string, range?: ByteRange): Promise<Buffer> {
    return this.storeOf(uri).read(uri, range);
  }

  stream(uri: string, range?: ByteRange, room?: Buffer): AsyncIterable<Buffer> {
    return this.storeOf(uri).stream(uri, range, room);
  }

  async write(uri: string, content: ObjectContent, options?: WriteOptions): Promise<void> {
    return this.storeOf(uri).write(uri, content, options);
  }

  list(folder: string, options?: ListOptions): AsyncIterable<ObjectInfo> {
    return this.storeOf(folder).list(folder, options);
  }

  async copy(from: string, to: string): Promise<void> {
    return isInCloud(from) === isInCloud(to) ? this.storeOf(to).copy(from, to) : this.write(to, this.stream(from));
  }

  async move(from: string, to: string, generation?: string): Promise<void> {
    if (isInCloud(from) === isInCloud(to)) return this.storeOf(to).move(from, to, generation);
    if (generation !== undefined && (await this.stat(from))?.generation !== generation) throw notFound(from);
    await this.copy(from, to);
    await this.delete(from);
  }

  async checkMoves(moves: readonly Move[]): Promise<void> {
    await this.folders.checkMoves?.(moves.filter(({ from, to }) => !isInCloud(from) && !isInCloud(to)));
  }

  async compose(sources: readonly string[], to: string): Promise<void> {
    if (sources.every((source) => isInCloud(source) === isInCloud(to))) return this.storeOf(to).compose(sources, to);
    const streams = sources.map((source) => this.stream(source));
    async function* joined(): AsyncGenerator<Buffer> {
      for (const stream of streams) yield* stream;
    }
    return this.write(to, joined());
  }

  async delete(uri: string, precondition?: Precondition): Promise<void> {
    return this.storeOf(uri).delete(uri, precondition);
  }

  async removeEmptyFolder(folder: string): Promise<void> {
    return this.storeOf(folder).removeEmptyFolder(folder);
  }

  private storeOf(uri: string): Objects {
    if (!isInCloud(uri)) return this.folders;
    this.cloud ??= this.openCloud();
    return this.cloud;
  }
}
