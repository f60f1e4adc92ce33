/** What a reader of a destination may rely on at every instant, whatever is going on. */
import { collect } from "../../shared/collections/index.js";
import { sha256 } from "../../shared/digest/index.js";
import { baseName, join, parent } from "../../shared/locations/index.js";
import type { ObjectReader } from "../../shared/ports/objects.js";
import { type ListedFile, MANIFEST_NAME } from "../../shared/runs/manifest.js";

const isVersion = (uri: string): boolean => /\/models\/v\d+\/manifest\.json$/.test(uri);
const isManifest = (uri: string): boolean =>
  baseName(uri) === MANIFEST_NAME || baseName(uri).startsWith(".trainyard-manifest.") || isVersion(uri);

export class Invariants {
  /** The pointers and versions that have been seen, none of which may ever go. */
  private readonly published = new Set<string>();
  private readonly records = new Set<string>();

  constructor(
    private readonly objects: ObjectReader,
    private readonly root: string,
  ) {}

  /** Attempts may differ in what they find, so the steps that read a receipt or a step's record must all read one. */
  ofWrite(uri: string): string | undefined {
    if (this.records.has(uri)) return `${uri} was written again`;
    if (/\/runs\/.*\/(receipts|steps)\//.test(uri)) this.records.add(uri);
    return undefined;
  }

  async *broken(): AsyncGenerator<string> {
    for (const uri of this.published) if (!(await this.objects.stat(uri))) yield `${uri} has been lost`;
    for await (const { uri } of this.objects.list(this.root)) {
      const isPointer = uri.endsWith("/models/current.json");
      if (isPointer || isVersion(uri)) this.published.add(uri);
      if (isPointer) yield* this.ofPointer(uri);
      if (isManifest(uri)) yield* this.ofManifest(uri);
    }
  }

  private async *ofManifest(uri: string): AsyncGenerator<string> {
    for (const { path, size, sha256: hash } of (await this.json<{ files: ListedFile[] }>(uri)).files) {
      const file = join(parent(uri), path);
      if ((await this.objects.stat(file))?.size !== size) yield `${uri} lists ${path}, which is not there`;
      else if (hash && sha256(await this.objects.read(file)) !== hash) yield `${uri} lists ${path} with other bytes`;
    }
  }

  private async *ofPointer(uri: string): AsyncGenerator<string> {
    const manifest = join(parent(uri), (await this.json<{ version: string }>(uri)).version, "manifest.json");
    if (!(await this.objects.stat(manifest))) yield `${uri} names an unfinished version`;
    else if ((await this.json<{ gates: Array<{ passed: boolean }> }>(manifest)).gates.some(({ passed }) => !passed))
      yield `${uri} names a refused version`;
  }

  private async json<T>(uri: string): Promise<T> {
    return JSON.parse((await this.objects.read(uri)).toString());
  }
}

/** One look, with no memory of earlier ones. */
export function brokenPromises(objects: ObjectReader, root: string): Promise<string[]> {
  return collect(new Invariants(objects, root).broken());
}
