import type { BuildContext } from "../../../shared/containers/context.js";
import { parseReference } from "../../../shared/containers/reference.js";
import type { Context } from "../../../shared/define/functions.js";
import { hasScheme, join } from "../../../shared/locations/index.js";
import { MANIFEST_NAME } from "../../../shared/runs/manifest.js";
import type { Settings } from "../../../shared/settings/index.js";
import { type Builder, type BuiltImage, IMAGE_ARCHIVE } from "./builder.js";
import { cloudBuilder } from "./cloud-build.js";
import { engineBuilder } from "./engine.js";
import { layerBuilder } from "./layer/index.js";
import type { ImageOptions } from "./options.js";
import { LOOK_UP_SECONDS } from "./settle.js";

export { settleImage } from "./settle.js";

/** What a run may write in an output folder that is the context itself. */
const OUTPUTS = ["component.yaml", "component.ir.yaml", "report.html", IMAGE_ARCHIVE, MANIFEST_NAME];

/** A Dockerfile's context, less whatever Trainyard itself writes inside it. */
export function buildContextOf(
  { root, entry }: { root: string; entry: string },
  out: string,
  { state }: Settings,
): BuildContext {
  const leaveOut = [state, out, ...OUTPUTS.map((name) => join(out, name))].filter((place) => !hasScheme(place));
  return { folder: root, dockerfile: entry, leaveOut };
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
