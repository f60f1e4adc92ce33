import type { ImageReference, Repository } from "../containers/reference.js";

export interface BlobInfo {
  digest: string;
  size: number;
}

export interface ImageManifest {
  mediaType: string;
  digest: string;
  bytes: Buffer;
}

/** May be called again, for another try. */
export type BlobContent = () => AsyncIterable<Buffer> | Iterable<Buffer>;

/** Image registries, over the distribution API. Whatever is read is checked against its digest. */
export interface Registries {
  /** Undefined when the registry has no such image. */
  digestOf(image: ImageReference): Promise<string | undefined>;
  manifest(image: ImageReference): Promise<ImageManifest | undefined>;
  putManifest(image: ImageReference, manifest: ImageManifest): Promise<void>;
  hasBlob(repository: Repository, digest: string): Promise<boolean>;
  blob(repository: Repository, blob: BlobInfo): AsyncIterable<Buffer>;
  /** With `from`, a repository of the same registry, it first asks for a mount, which moves no bytes. */
  putBlob(
    repository: Repository,
    blob: BlobInfo,
    content: BlobContent,
    from?: Repository,
  ): Promise<"mounted" | "uploaded">;
}

export interface Containers {
  /** For one piece of work. Once its time is up, every call fails with the code `timed-out`. */
  connect(timeoutSeconds: number): Registries;
}
