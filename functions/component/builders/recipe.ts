/** What the builders that run a Dockerfile share. */
import { z } from "zod";
import { type BuildContext, contextChanged, digestContext, withFolder } from "../../../shared/containers/context.js";
import { repositoryName } from "../../../shared/containers/reference.js";
import { type Context, Pending } from "../../../shared/define/functions.js";
import { digest, sha256 } from "../../../shared/digest/index.js";
import { join } from "../../../shared/locations/index.js";
import type { Recipe } from "../../../shared/ports/builds.js";
import { StoredFormat } from "../../../shared/stored/index.js";
import { type Build, type Builder, describeImage, targetOf } from "./builder.js";
import { functionDockerfile, PROGRAM } from "./layout.js";

const DOCKERFILE = "Dockerfile";

const records = new StoredFormat("image record", 1, z.object({ digest: z.string() }));

export function recipeOf({ source, options }: Build): Recipe {
  const { targetImage: tag = "", baseImage, platform, buildArgs, timeout: timeoutSeconds } = options;
  return {
    dockerfile: source.kind === "function" ? DOCKERFILE : source.dockerfile,
    tag,
    platform,
    buildArgs: [...buildArgs, ...(baseImage ? [`BASE_IMAGE=${baseImage}`] : [])],
    timeoutSeconds,
  };
}

/** Calls `use` with the context on this machine's disk, as it was when the run began. */
export async function withContext<T>(
  { source, options }: Build,
  { objects }: Context,
  use: (context: BuildContext) => Promise<T>,
): Promise<T> {
  if (source.kind === "function") {
    const files = {
      [PROGRAM]: await objects.read(source.program),
      [DOCKERFILE]: functionDockerfile(options.baseImage),
    };
    return withFolder(files, (folder) => use({ folder, dockerfile: DOCKERFILE }));
  }
  return source.open(async (context) => {
    if ((await digestContext(context)) !== source.digest) throw contextChanged("The build context");
    return use(context);
  });
}

/**
 * A Dockerfile need not give the same image twice, so the first is remembered by all that went into it. While the
 * registry has that image, it only gets its tag.
 */
export function remembering(builder: Builder): Builder {
  return async (build, context) => {
    const { source, options } = build;
    const { objects, containers, settings } = context;
    if (options.imageArchive) return builder(build, context);

    const target = targetOf(options);
    const { dockerfile, platform, buildArgs } = recipeOf(build);
    const content = source.kind === "function" ? sha256(await objects.read(source.program)) : source.digest;
    const key = digest({
      content,
      dockerfile,
      platform,
      buildArgs,
      builder: options.builder,
      to: repositoryName(target),
    });
    const location = join(settings.state, "builds", `${key}.json`);

    const known = await records.find(objects, location);
    const registries = containers.connect(options.timeout);
    const manifest = known && (await registries.manifest({ ...target, digest: known.digest }));
    if (manifest) {
      if ((await registries.digestOf(target)) !== manifest.digest) await registries.putManifest(target, manifest);
      return { ...describeImage(build, manifest.digest), reused: true };
    }
    const built = await builder(build, context);
    if (!(built instanceof Pending)) await records.write(objects, location, { digest: built.digest });
    return built;
  };
}
