/** Builds with no daemon, and runs nothing: it adds one layer to the base through the registry's API. */
import { formatReference, parseReference } from "../../../../shared/containers/reference.js";
import { fromErrorBody, hasCode, TrainyardError } from "../../../../shared/errors/index.js";
import { type Build, type Builder, type BuilderContext, type BuiltImage, describeImage, targetOf } from "../builder.js";
import { buildFailure, withLog } from "../failure.js";
import { DEFAULT_BASE_IMAGE } from "../options.js";
import { ociArchive } from "./archive.js";
import { readBase } from "./base.js";
import { addLayer } from "./image.js";
import { push } from "./push.js";

export const layerBuilder: Builder = async (build, context) => {
  const log: string[] = [];
  try {
    return await assemble(build, context, (line) => void log.push(line));
  } catch (error) {
    if (hasCode(error, "timed-out")) throw buildFailure(build.options, { state: "timed-out", reason: "" }, log);
    if (!(error instanceof TrainyardError) || error.kind !== "permanent" || log.length === 0) throw error;
    throw fromErrorBody({ ...error.toJSON(), message: withLog(`The build failed. ${error.message}`, log) });
  }
};

async function assemble(build: Build, context: BuilderContext, note: (line: string) => void): Promise<BuiltImage> {
  const { source, options } = build;
  if (source.kind !== "function") throw new Error("The layer builder was given a Dockerfile");
  const program = await context.objects.read(source.program);
  const registries = context.containers.connect(options.timeout);
  const from = parseReference(options.baseImage ?? DEFAULT_BASE_IMAGE);
  const target = targetOf(options);

  note(`Reading ${formatReference(from)} for ${options.platform}`);
  const base = await readBase(registries, from, options.platform);
  const image = await addLayer(base, program, (blob) => registries.blob(from, blob));
  const built = describeImage(build, image.manifest.digest);
  // Only the layers could say for certain, and they are not downloaded.
  if (!/node/i.test(JSON.stringify(base.config))) {
    const name = formatReference({ ...from, digest: undefined });
    built.warnings.push(
      `Nothing in the configuration of ${name} mentions Node. The image runs only if node is on its PATH.`,
    );
  }

  if (!built.archive) return { ...built, ...(await push({ image, base: from, target, registries, note })) };
  note("Copying the layers into an archive");
  await context.objects.write(built.archive, ociArchive(image, target));
  return built;
}
