import type { BuildContext } from "../../../shared/containers/context.js";
import { parseReference } from "../../../shared/containers/reference.js";
import type { Context } from "../../../shared/define/functions.js";
import { hasScheme } from "../../../shared/locations/index.js";
import type { Settings } from "../../../shared/settings/index.js";
import type { Builder, BuiltImage } from "./builder.js";
import { cloudBuilder } from "./cloud-build.js";
import { engineBuilder } from "./engine.js";
import { layerBuilder } from "./layer/index.js";
import type { ImageOptions } from "./options.js";
import { LOOK_UP_SECONDS } from "./settle.js";

export { settleImage } from "./settle.js";

/** A Dockerfile's context, less whatever Trainyard itself writes inside it. */
export function buildContextOf(
  { root, entry }: { root: string; entry: string },
  out: string,
  { state }: Settings,
): BuildContext {
  return { folder: root, dockerfile: entry, leaveOut: [state, out].filter((place) => !hasScheme(place)) };
}

export function builderFor({ builder }: ImageOptions): Builder {
  if (builder === "layer") return layerBuilder;
  return builder === "cloud-build" ? cloudBuilder : engineBuilder;
}

/** Whether the tag still names the image. An archive is a file, and is checked with the rest of the output. */
export async function imageStands(
  { tag, digest, archive }: Pick<BuiltImage, "tag" | "digest" | "archive">,
  { containers }: Context<"containers">,
): Promise<boolean> {
  return archive !== undefined || (await containers.connect(LOOK_UP_SECONDS).digestOf(parseReference(tag))) === digest;
}
