/** Reads a base image, in Docker's form or OCI's, and describes it in OCI's. */
import { z } from "zod";
import { collect } from "../../../../shared/collections/index.js";
import { MAX_CONFIG_BYTES } from "../../../../shared/containers/limits.js";
import { DOCKER, OCI } from "../../../../shared/containers/media-types.js";
import { DIGEST, formatReference, type ImageReference } from "../../../../shared/containers/reference.js";
import { InputError } from "../../../../shared/errors/index.js";
import type { Registries } from "../../../../shared/ports/containers.js";
import { someOf } from "../../../../shared/text/index.js";

const descriptor = z.looseObject({ mediaType: z.string(), digest: z.string().regex(DIGEST), size: z.int().min(0) });
export type Descriptor = z.infer<typeof descriptor>;

const platform = z.looseObject({ os: z.string(), architecture: z.string(), variant: z.string().nullish() });
type Platform = z.infer<typeof platform>;

const index = z.object({ manifests: z.array(descriptor.extend({ platform: platform.optional() })) });
const manifest = z.object({ config: descriptor, layers: z.array(descriptor).nullable() });
const words = z.array(z.string()).nullish();
const config = platform.extend({
  config: z.looseObject({ Env: words, Entrypoint: words }).nullish(),
  rootfs: z.looseObject({ diff_ids: words }),
  history: z.array(z.unknown()).nullish(),
});

export interface Base {
  /** Of the manifest for this platform. */
  digest: string;
  layers: Descriptor[];
  config: z.infer<typeof config>;
}

const MAX_NESTING = 4;
const LAYER_TYPE = /^application\/vnd\.oci\.image\.layer\.v1\.tar(\+gzip|\+zstd)?$/;
/** What a platform means when it names no variant. */
const USUAL_VARIANTS: Record<string, string> = { amd64: "v1", arm64: "v8", arm: "v7" };

export async function readBase(registries: Registries, image: ImageReference, wanted: string): Promise<Base> {
  let { digest } = image;
  for (let depth = 0; depth < MAX_NESTING; depth++) {
    const found = await registries.manifest({ ...image, digest });
    if (!found) throw imageNotFound(image);
    const document = parse(image, z.union([index, manifest]), found.bytes);
    if ("layers" in document)
      return { digest: found.digest, ...(await readImage(registries, image, document, wanted)) };

    const { manifests } = document;
    const entry =
      manifests.find(({ platform }) => platform && fits(platform, wanted)) ??
      manifests.find(({ platform }) => !platform);
    if (!entry)
      throw wrongPlatform(
        image,
        wanted,
        manifests.flatMap(({ platform }) => platform ?? []),
      );
    digest = entry.digest;
  }
  throw unusable(image, "its lists are nested too deeply");
}

async function readImage(
  registries: Registries,
  image: ImageReference,
  found: z.infer<typeof manifest>,
  wanted: string,
): Promise<Omit<Base, "digest">> {
  const { mediaType, size } = found.config;
  if (mediaType !== OCI.config && mediaType !== DOCKER.config) throw unusable(image, "it is not a container image");
  if (size > MAX_CONFIG_BYTES) throw unusable(image, `its configuration is over ${MAX_CONFIG_BYTES / 2 ** 20} MiB`);
  const settings = parse(image, config, Buffer.concat(await collect(registries.blob(image, found.config))));
  // An image's own configuration often leaves out the variant that its list gives.
  if (!fits(settings, settings.variant ? wanted : wanted.split("/", 2).join("/")))
    throw wrongPlatform(image, wanted, [settings]);
  const layers = (found.layers ?? []).map((layer) =>
    layer.mediaType === DOCKER.layer ? { ...layer, mediaType: OCI.layer } : layer,
  );
  const odd = layers.find((layer) => !LAYER_TYPE.test(layer.mediaType));
  if (odd) throw unusable(image, `it has a layer of the type ${quoted(odd.mediaType)}`);
  if (layers.length !== (settings.rootfs.diff_ids?.length ?? 0))
    throw unusable(image, "its manifest and its configuration list different numbers of layers");
  return { layers, config: settings };
}

function fits({ os, architecture, variant }: Platform, wanted: string): boolean {
  const usual = USUAL_VARIANTS[architecture];
  const [wantedOs, wantedArchitecture, wantedVariant = usual] = wanted.split("/");
  return os === wantedOs && architecture === wantedArchitecture && (variant || usual) === wantedVariant;
}

function parse<T>(image: ImageReference, schema: z.ZodType<T>, bytes: Buffer): T {
  try {
    // Writing it out fails here, and not later, if it is nested too deeply.
    return schema.parse(JSON.parse(JSON.stringify(JSON.parse(bytes.toString()))));
  } catch {
    throw unusable(image, "it is neither an OCI image nor a Docker image of schema 2");
  }
}

export function imageNotFound(image: ImageReference): InputError {
  return new InputError("image-not-found", `There is no image ${formatReference(image)}`, {
    fix: "Check the name and tag given to --base-image.",
  });
}

/** A registry's own words, fit for a message. */
function quoted(text: string): string {
  return text.slice(0, 100).replace(/\p{Cc}/gu, " ");
}

function wrongPlatform(image: ImageReference, wanted: string, offered: readonly Platform[]): InputError {
  const names = offered
    .filter(({ os }) => os !== "unknown")
    .map(({ os, architecture, variant }) => quoted([os, architecture, variant].filter(Boolean).join("/")));
  return new InputError(
    "wrong-platform",
    `${formatReference(image)} is not made for ${wanted}, only for ${someOf(names, 16) || "none that it names"}`,
    {
      fix: "Give one of those as --platform, or choose another --base-image.",
    },
  );
}

function unusable(image: ImageReference, reason: string): InputError {
  return new InputError("bad-base-image", `${formatReference(image)} cannot be built on: ${reason}`, {
    fix: "Choose another --base-image.",
  });
}
