import { z } from "zod";
import type { BuildContext } from "../../../shared/containers/context.js";
import {
  formatReference,
  type ImageReference,
  parseReference,
  repositoryName,
} from "../../../shared/containers/reference.js";
import type { Context, Pending } from "../../../shared/define/functions.js";
import { join } from "../../../shared/locations/index.js";
import { IMAGE_ARCHIVE } from "../files.js";
import type { ImageOptions } from "./options.js";

export type BuildSource =
  /** `program` is the location of the bundled function. */
  | { kind: "function"; program: string }
  /** `digest` is what `digestContext` gave, and `open` puts the same context on this machine's disk again. */
  | {
      kind: "dockerfile";
      dockerfile: string;
      digest: string;
      open<T>(use: (context: BuildContext) => Promise<T>): Promise<T>;
    };

export const builtImage = z.object({
  /** REPOSITORY@DIGEST, for a component to name. */
  image: z.string(),
  /** REPOSITORY:TAG. */
  tag: z.string(),
  digest: z.string(),
  builder: z.string(),
  /** Where the OCI archive waits to be committed, if the image was not pushed. */
  archive: z.string().optional(),
  /** Whether the registry had the image already, so that nothing was built or uploaded. */
  reused: z.boolean(),
  /** Undefined where another program did the pushing. */
  blobs: z.object({ uploaded: z.int(), uploadedBytes: z.int(), mounted: z.int(), present: z.int() }).optional(),
  warnings: z.array(z.string()),
});
export type BuiltImage = z.infer<typeof builtImage>;

export interface Build {
  source: BuildSource;
  /** As `settleImage` left them. */
  options: ImageOptions;
  /** A folder of the run's own, for work in progress. */
  scratch: string;
  /** The same for every attempt at this build, and for no other. */
  id: string;
}

export type BuilderContext = Context<"containers" | "builds" | "engines">;

/** A failure or a time-out throws, with the end of the build's log. Calls may repeat and overlap. */
export type Builder = (build: Build, context: BuilderContext) => Promise<BuiltImage | Pending>;

export function targetOf({ targetImage = "" }: ImageOptions): ImageReference {
  return parseReference(targetImage);
}

/** Undefined for an image that is to be pushed. */
export function archiveOf({ options, scratch }: Build): string | undefined {
  return options.imageArchive ? join(scratch, IMAGE_ARCHIVE) : undefined;
}

/** What every builder says of its image. */
export function describeImage(build: Build, digest: string): BuiltImage {
  const { options } = build;
  const target = targetOf(options);
  const archive = archiveOf(build);
  const image = `${repositoryName(target)}@${digest}`;
  return {
    image,
    tag: formatReference(target),
    digest,
    builder: options.builder,
    archive,
    reused: false,
    warnings: [],
  };
}
