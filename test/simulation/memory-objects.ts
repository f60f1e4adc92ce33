import {
  ABSENT,
  type ByteRange,
  type ListOptions,
  notFound,
  type ObjectContent,
  type ObjectInfo,
  type Objects,
  type Precondition,
  preconditionFailed,
} from "../../shared/ports/objects.js";

export async function bytesOf(content: ObjectContent): Promise<Buffer> {
  if (typeof content === "string" || content instanceof Uint8Array) return Buffer.from(content);
  const chunks: Buffer[] = [];
  for await (const chunk of content) chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks);
}

/** The objects port in memory. Like a bucket, it has no folders, and a move is a copy and then a delete. */
export class MemoryObjects implements Objects {
  private readonly stored = new Map<string, { info: ObjectInfo; bytes: Buffer; name: Buffer }>();
  private generations = 0;

  constructor(private readonly nowMs: () => number = Date.now) {}

  async stat(uri: string): Promise<ObjectInfo | undefined> {
    return this.stored.get(uri)?.info;
  }

  async read(uri: string, range?: ByteRange): Promise<Buffer> {
    const found = this.stored.get(uri);
    if (!found) throw notFound(uri);
    return Buffer.from(found.bytes.subarray(range?.start, range?.end));
  }

  async *stream(uri: string, range?: ByteRange): AsyncGenerator<Buffer> {
    const bytes = await this.read(uri, range);
    for (let at = 0; at < bytes.length; at += 65_536) yield bytes.subarray(at, at + 65_536);
  }

  async write(uri: string, content: ObjectContent, precondition?: Precondition): Promise<void> {
    const bytes = await bytesOf(content);
    this.check(uri, precondition);
    const info = { uri, size: bytes.length, generation: String(++this.generations), updatedMs: this.nowMs() };
    this.stored.set(uri, { info, bytes, name: Buffer.from(uri) });
  }

  async *list(folder: string, { skipFolder }: ListOptions = {}): AsyncGenerator<ObjectInfo> {
    const isSkipped = (uri: string): boolean =>
      [...uri.matchAll(/\//g)].some(({ index }) => index > folder.length && skipFolder?.(uri.slice(0, index)));
    const prefix = `${folder}/`;
    const found = [];
    for (const [uri, one] of this.stored)
      if (uri.startsWith(prefix) && !(skipFolder && isSkipped(uri))) found.push(one);
    yield* found.sort((a, b) => Buffer.compare(a.name, b.name)).map(({ info }) => info);
  }

  async copy(from: string, to: string, generation?: string): Promise<void> {
    if (generation !== undefined && this.stored.get(from)?.info.generation !== generation) throw notFound(from);
    await this.write(to, await this.read(from));
  }

  async move(from: string, to: string, generation?: string): Promise<void> {
    await this.copy(from, to, generation);
    if (from !== to) await this.delete(from);
  }

  async compose(sources: readonly string[], to: string): Promise<void> {
    await this.write(to, Buffer.concat(await Promise.all(sources.map((uri) => this.read(uri)))));
  }

  async delete(uri: string, precondition?: Precondition): Promise<void> {
    if (!this.stored.has(uri)) return;
    this.check(uri, precondition);
    this.stored.delete(uri);
  }

  async removeEmptyFolder(): Promise<void> {}

  protected check(uri: string, { ifGeneration }: Precondition = {}): void {
    const generation = this.stored.get(uri)?.info.generation ?? ABSENT;
    if (ifGeneration !== undefined && ifGeneration !== generation) throw preconditionFailed(uri);
  }
}
