import { OCI } from "../../../../shared/containers/media-types.js";
import { formatReference, type ImageReference } from "../../../../shared/containers/reference.js";
import { type TarEntry, tar, tarFile } from "../../../../shared/containers/tar.js";
import type { Image } from "./image.js";

/** An OCI image layout in a tar. It also has the manifest.json that `docker load` looks for. */
export function ociArchive({ manifest, blobs }: Image, target: ImageReference): AsyncIterable<Buffer> {
  const { mediaType, digest, bytes } = manifest;
  const name = formatReference(target);
  const annotations = { "io.containerd.image.name": name, "org.opencontainers.image.ref.name": name };
  const { config, layers }: { config: { digest: string }; layers: Array<{ digest: string }> } = JSON.parse(
    bytes.toString(),
  );
  const json = (path: string, value: unknown): TarEntry => tarFile(path, Buffer.from(JSON.stringify(value)));
  return tar([
    json("oci-layout", { imageLayoutVersion: "1.0.0" }),
    json("index.json", {
      schemaVersion: 2,
      mediaType: OCI.index,
      manifests: [{ mediaType, digest, size: bytes.length, annotations }],
    }),
    json("manifest.json", [{ Config: pathOf(config), RepoTags: [name], Layers: layers.map(pathOf) }]),
    { type: "Directory", path: "blobs", mode: 0o755 },
    { type: "Directory", path: "blobs/sha256", mode: 0o755 },
    tarFile(pathOf(manifest), bytes),
    ...blobs.map(
      (blob): TarEntry => ({ type: "File", path: pathOf(blob), mode: 0o644, size: blob.size, content: blob.content }),
    ),
  ]);
}

function pathOf({ digest }: { digest: string }): string {
  return `blobs/${digest.replace(":", "/")}`;
}
