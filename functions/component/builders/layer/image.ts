/** The base and one more layer. Nothing here depends on the time or the machine. */
import { collect } from "../../../../shared/collections/index.js";
import { OCI } from "../../../../shared/containers/media-types.js";
import { digestOfBytes } from "../../../../shared/containers/reference.js";
import { tar, tarFile } from "../../../../shared/containers/tar.js";
import type { BlobContent, BlobInfo, ImageManifest } from "../../../../shared/ports/containers.js";
import { COMMAND, PROGRAM, PROGRAM_FOLDER, USER } from "../layout.js";
import type { Base, Descriptor } from "./base.js";

export interface ImageBlob extends BlobInfo {
  content: BlobContent;
  isFromBase: boolean;
}

export interface Image {
  manifest: ImageManifest;
  /** Each once, though a manifest may list a layer twice. */
  blobs: ImageBlob[];
}

const CREATED = "1970-01-01T00:00:00Z";

export async function addLayer(
  base: Base,
  program: Buffer,
  fetch: (blob: BlobInfo) => AsyncIterable<Buffer>,
): Promise<Image> {
  const folder = PROGRAM_FOLDER.slice(1);
  const entries = [{ type: "Directory", path: folder, mode: 0o755 } as const, tarFile(`${folder}/${PROGRAM}`, program)];
  const files = Buffer.concat(await collect(tar(entries)));
  // The bytes that Node's zlib writes differ between versions and processors. Those of fflate do not.
  const { gzipSync } = await import("fflate");
  const layer = Buffer.from(gzipSync(files, { level: 6, mtime: 0 }));
  const config = Buffer.from(JSON.stringify(configOver(base, digestOfBytes(files))));

  const bytes = Buffer.from(
    JSON.stringify({
      schemaVersion: 2,
      mediaType: OCI.manifest,
      config: describe(OCI.config, config),
      layers: [...base.layers, describe(OCI.layer, layer)],
      annotations: { "org.opencontainers.image.base.digest": base.digest },
    }),
  );
  const blobs: ImageBlob[] = [
    ...base.layers.map(({ digest, size }) => ({
      digest,
      size,
      content: () => fetch({ digest, size }),
      isFromBase: true,
    })),
    ...[layer, config].map((own) => ({
      digest: digestOfBytes(own),
      size: own.length,
      content: () => [own],
      isFromBase: false,
    })),
  ];
  return {
    manifest: { mediaType: OCI.manifest, digest: digestOfBytes(bytes), bytes },
    blobs: [...new Map(blobs.map((blob) => [blob.digest, blob])).values()],
  };
}

function describe(mediaType: string, bytes: Buffer): Descriptor {
  return { mediaType, digest: digestOfBytes(bytes), size: bytes.length };
}

/** As with a Dockerfile's ENTRYPOINT, the base's own command goes, or it would become the function's arguments. */
function configOver({ config: base }: Base, diffId: string): object {
  const step = { created: CREATED, created_by: `trainyard: COPY ${PROGRAM} ${PROGRAM_FOLDER}/` };
  return {
    ...base,
    created: CREATED,
    config: { ...base.config, Env: environmentOf(base), User: USER, Entrypoint: COMMAND, Cmd: undefined },
    rootfs: { type: "layers", diff_ids: [...(base.rootfs.diff_ids ?? []), diffId] },
    // A history must account for every layer, or be absent.
    history: base.history?.length ? [...base.history, step] : undefined,
  };
}

/** Distroless images start Node by its full path, and leave it off the PATH. */
function environmentOf({ config }: Base["config"]): string[] | undefined {
  const variables = config?.Env ?? undefined;
  const folder = /^(\/.+)\/node$/.exec(config?.Entrypoint?.[0] ?? "")?.[1];
  const path =
    variables
      ?.find((pair) => pair.startsWith("PATH="))
      ?.slice("PATH=".length)
      .split(":") ?? [];
  if (!folder || path.includes(folder)) return variables;
  return [...(variables ?? []).filter((pair) => !pair.startsWith("PATH=")), `PATH=${[folder, ...path].join(":")}`];
}
