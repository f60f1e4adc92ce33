/** What a registry holds. The stand-in serves it over HTTP, and the simulation reads it directly. */
import { gunzipSync, gzipSync } from "node:zlib";
import { Parser } from "tar";
import { DOCKER, OCI } from "../../../shared/containers/media-types.js";
import { digestOfBytes } from "../../../shared/containers/reference.js";
import type { ImageManifest } from "../../../shared/ports/containers.js";

export interface BaseOptions {
  format?: "oci" | "docker";
  /** With several, the tag names a list. */
  platforms?: string[];
  /** Each layer's content, which is not a real tar. */
  layers?: Array<string | Buffer>;
  config?: object;
}

const NODE_CONFIG = { Env: ["PATH=/usr/local/bin", "NODE_VERSION=22"], Cmd: ["node"] };

export class RegistryStore {
  /** By PATH@DIGEST. */
  readonly blobs = new Map<string, Buffer>();
  /** By PATH@DIGEST, and by PATH:TAG. */
  readonly manifests = new Map<string, ImageManifest>();

  manifest(path: string, version: string) {
    return this.manifests.get(keyOf(path, version));
  }

  /** As a real registry does, it refuses a manifest that names what the repository lacks. */
  putManifest(path: string, version: string, mediaType: string, bytes: Buffer) {
    const { config, layers = [] } = JSON.parse(bytes.toString());
    for (const { digest, size } of config ? [config, ...layers] : []) {
      if (this.blobs.get(`${path}@${digest}`)?.length !== size) throw new Error(`${path} lacks the blob ${digest}`);
    }
    const manifest = { mediaType, digest: digestOfBytes(bytes), bytes };
    for (const name of [version, manifest.digest]) this.manifests.set(keyOf(path, name), manifest);
    return manifest;
  }

  putBlob(path: string, bytes: Buffer) {
    const digest = digestOfBytes(bytes);
    this.blobs.set(`${path}@${digest}`, bytes);
    return { digest, size: bytes.length };
  }

  /** Gives the digest that the tag then has. */
  putImage(path: string, tag: string, options: BaseOptions = {}) {
    const {
      format = "oci",
      platforms = ["linux/amd64"],
      layers = ["system", "runtime"],
      config = NODE_CONFIG,
    } = options;
    const types = format === "oci" ? OCI : DOCKER;
    const put = (version: string, mediaType: string, body: object) =>
      this.putManifest(path, version, mediaType, Buffer.from(JSON.stringify({ schemaVersion: 2, mediaType, ...body })));
    const manifests = platforms.map((name) => {
      const [os, architecture, variant] = name.split("/");
      const platform = { os, architecture, variant };
      const contents = layers.map((layer) => Buffer.concat([Buffer.from(layer), Buffer.from(name)]));
      const rootfs = { type: "layers", diff_ids: contents.map(digestOfBytes) };
      const settings = { ...platform, config, rootfs, history: layers.map(() => ({ created_by: "ADD" })) };
      const { mediaType, digest, bytes } = put(tag, types.manifest, {
        config: { mediaType: types.config, ...this.putBlob(path, Buffer.from(JSON.stringify(settings))) },
        layers: contents.map((content) => ({ mediaType: types.layer, ...this.putBlob(path, gzipSync(content)) })),
      });
      return { mediaType, digest, size: bytes.length, platform };
    });
    return manifests.length > 1 ? put(tag, types.index, { manifests }).digest : (manifests[0]?.digest ?? "");
  }

  /** An image as a puller would find it. */
  image(path: string, version: string) {
    const found = this.manifest(path, version);
    if (!found) throw new Error(`There is no ${keyOf(path, version)}`);
    const manifest = JSON.parse(found.bytes.toString());
    const blob = ({ digest }: { digest: string }) => this.blobs.get(`${path}@${digest}`) ?? Buffer.alloc(0);
    const layers: Buffer[] = manifest.layers.map((layer: { digest: string }) => gunzipSync(blob(layer)));
    return { digest: found.digest, manifest, config: JSON.parse(blob(manifest.config).toString()), layers };
  }

  deleteRepository(path: string) {
    for (const held of [this.blobs, this.manifests]) {
      for (const key of held.keys()) if (key.split(/[:@]/)[0] === path) held.delete(key);
    }
  }
}

function keyOf(path: string, version: string) {
  return path + (version.includes(":") ? "@" : ":") + version;
}

/** The entries of a tar, gzipped or not, by path. */
export function untar(archive: Buffer | undefined) {
  const entries: Record<string, { type: string; mode?: number; link?: string; bytes: Buffer }> = {};
  const parser = new Parser({ strict: true });
  parser.on("entry", (entry) => {
    const found = { type: entry.type, mode: entry.mode, link: entry.linkpath || undefined, bytes: Buffer.alloc(0) };
    entries[entry.path] = found;
    entry.on("data", (chunk: Buffer) => {
      found.bytes = Buffer.concat([found.bytes, chunk]);
    });
  });
  parser.end(archive ?? Buffer.alloc(0));
  return entries;
}
