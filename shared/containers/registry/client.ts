import { createHash } from "node:crypto";
import { PermanentError } from "../../errors/index.js";
import type { BlobContent, BlobInfo, ImageManifest, Registries } from "../../ports/containers.js";
import { DOCKER, OCI } from "../media-types.js";
import {
  DIGEST,
  digestOfBytes,
  formatReference,
  type ImageReference,
  type Repository,
  repositoryName,
  versionOf,
} from "../reference.js";
import type { Call, Session } from "./session.js";
import { bytesOf, locationOf, type Reply } from "./wire.js";

const ACCEPT = [OCI.index, OCI.manifest, DOCKER.index, DOCKER.manifest].join(", ");

export class RegistryClient implements Registries {
  constructor(private readonly session: Session) {}

  /** Docker Hub counts a GET against its pull limit, and a HEAD not. */
  async digestOf(image: ImageReference): Promise<string | undefined> {
    const reply = await this.ask(manifestCall("HEAD", image));
    if (reply.status === 404) return undefined;
    const digest = reply.header("docker-content-digest") ?? "";
    return DIGEST.test(digest) ? digest : (await this.manifest(image))?.digest;
  }

  manifest(image: ImageReference): Promise<ImageManifest | undefined> {
    return this.session.retrying(async () => {
      const reply = await this.session.send(manifestCall("GET", image));
      const bytes = await bytesOf(reply);
      if (reply.status === 404) return undefined;
      const digest = digestOfBytes(bytes);
      if (image.digest && digest !== image.digest) throw mismatch(image, image.digest);
      return { mediaType: reply.header("content-type")?.split(";")[0] ?? "", digest, bytes };
    });
  }

  async putManifest(image: ImageReference, { mediaType, bytes }: ImageManifest): Promise<void> {
    const headers = { "content-type": mediaType, "content-length": String(bytes.length) };
    const at = `manifests/${versionOf(image)}`;
    await this.ask({ ...pushing(image), method: "PUT", at, headers, body: () => [bytes], expect: [200, 201] });
  }

  async hasBlob(repository: Repository, digest: string): Promise<boolean> {
    const reply = await this.ask({ ...pushing(repository), method: "HEAD", at: `blobs/${digest}`, expect: [200, 404] });
    return reply.status === 200;
  }

  /** Goes on from where a broken connection left off. The last chunk waits for the check, so no bad copy is ever whole. */
  async *blob(repository: Repository, { digest, size }: BlobInfo): AsyncGenerator<Buffer> {
    const hash = createHash("sha256");
    let done = 0;
    let held: Buffer | undefined;
    for (let attempt = 1; done < size; attempt++) {
      try {
        const headers: Record<string, string> = done > 0 ? { range: `bytes=${done}-` } : {};
        const call = { ...pulling(repository), at: `blobs/${digest}`, headers, expect: [200, 206] };
        const reply = await this.session.send({ ...call, method: "GET" });
        let position = reply.status === 206 ? done : 0;
        for await (const chunk of reply.chunks()) {
          const fresh = chunk.subarray(Math.max(0, done - position));
          position += chunk.length;
          if (fresh.length === 0) continue;
          done += fresh.length;
          if (done > size) throw mismatch(repository, digest);
          hash.update(fresh);
          if (held) yield held;
          held = fresh;
        }
        break;
      } catch (error) {
        await this.session.recover(error, attempt);
      }
    }
    if (done !== size || `sha256:${hash.digest("hex")}` !== digest) throw mismatch(repository, digest);
    if (held) yield held;
  }

  /** A blob goes in one request, as Artifact Registry takes no chunks. */
  putBlob(
    repository: Repository,
    { digest, size }: BlobInfo,
    body: BlobContent,
    from?: Repository,
  ): Promise<"mounted" | "uploaded"> {
    const start = { ...pushing(repository), method: "POST", at: "blobs/uploads/", expect: [201, 202] } as const;
    return this.session.retrying(async () => {
      const mount = from && {
        ...start,
        from,
        at: `${start.at}?${new URLSearchParams({ mount: digest, from: from.path })}`,
      };
      // Most registries that will not mount begin an upload instead, but some refuse.
      const offered = mount && (await this.exchange({ ...mount, expect: [201, 202, 400, 401, 403, 404, 405] }));
      if (offered?.status === 201) return "mounted";
      const at = locationOf(offered?.status === 202 ? offered : await this.exchange(start));
      at.search += `${at.search ? "&" : ""}digest=${encodeURIComponent(digest)}`;
      const headers = { "content-type": "application/octet-stream", "content-length": String(size) };
      await this.exchange({ ...pushing(repository), method: "PUT", at, headers, body, expect: [201, 204] });
      return "uploaded";
    });
  }

  private ask(call: Call): Promise<Reply> {
    return this.session.retrying(() => this.exchange(call));
  }

  /** For a call whose status and headers say it all. */
  private async exchange(call: Call): Promise<Reply> {
    const reply = await this.session.send(call);
    await reply.discard();
    return reply;
  }
}

type Purpose = Pick<Call, "repository" | "access" | "action">;

function pulling(image: ImageReference): Purpose {
  return { repository: image, access: "pull", action: `read ${formatReference(image)}` };
}

function pushing(repository: Repository): Purpose {
  return { repository, access: "pull,push", action: `push to ${repositoryName(repository)}` };
}

function manifestCall(method: "GET" | "HEAD", image: ImageReference): Call {
  return {
    ...pulling(image),
    method,
    at: `manifests/${versionOf(image)}`,
    headers: { accept: ACCEPT },
    expect: [200, 404],
  };
}

function mismatch(repository: Repository, digest: string): PermanentError {
  return new PermanentError(
    "digest-mismatch",
    `What ${repositoryName(repository)} sent as ${digest} has another digest`,
    {
      fix: "The registry's copy is damaged, or a proxy changed it. Push that image again, or choose another.",
    },
  );
}
