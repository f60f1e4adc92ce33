import { z } from "zod";
import type { Context, Pending } from "../../../shared/define/functions.js";
import type { ImageOptions } from "./options.js";

/** What an image is built from. */
export interface BuildSource {
  /** A function's folder holds only its `main.mjs`, and the Dockerfile that `functionDockerfile` wrote for it. */
  kind: "function" | "dockerfile";
  /** The build context. */
  folder: string;
  /** The Dockerfile's path inside the folder. */
  dockerfile: string;
  /** For a folder that was unpacked from an archive, as storage keeps no modes: the paths that were executable. */
  executables?: readonly string[];
}

/** The archive's name in the output folder. */
export const IMAGE_ARCHIVE = "image.tar";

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
}

/** A failure or a time-out throws, with the end of the build's log. Calls may repeat and overlap. */
export type Builder = (build: Build, context: Context) => Promise<BuiltImage | Pending>;
