import type { Context } from "../../../../shared/define/functions.js";
import type { Offer } from "../../../../shared/define/pipeline.js";
import { InputError } from "../../../../shared/errors/index.js";
import { baseName } from "../../../../shared/locations/index.js";
import { formatBytes } from "../../../../shared/text/index.js";
import type { ImagesRequest } from "../../request.js";
import { downloadLocation, ensureDownloaded, isDownloaded, SHUFFLENET } from "./known-backbones.js";

/** Settles `auto`, downloads a backbone that was asked for by name, and says what would change the choice's bytes. */
export async function chooseBackbone(
  { backbone, backboneTensor, backbonePixels }: ImagesRequest,
  context: Context<"http">,
): Promise<{ backbone: string; fingerprint: string }> {
  if (backbone === SHUFFLENET.name) await ensureDownloaded(SHUFFLENET, context);
  if (backbone === SHUFFLENET.name || (backbone === "auto" && (await isDownloaded(SHUFFLENET, context)))) {
    return { backbone: SHUFFLENET.name, fingerprint: SHUFFLENET.sha256 };
  }
  if (backbone === "auto" || backbone === "builtin") {
    if (!backboneTensor && !backbonePixels) return { backbone: "builtin", fingerprint: "" };
    throw new InputError("bad-request", "--backbone-tensor and --backbone-pixels describe a backbone file", {
      fix: "Name the file with --backbone, or leave them out.",
    });
  }
  const info = await context.objects.stat(backbone);
  if (info) return { backbone, fingerprint: info.generation };
  throw new InputError(
    "backbone-not-found",
    `There is no backbone named "${baseName(backbone)}", and no file ${backbone}`,
    {
      fix: `Give the path of an ONNX file, or one of: ${SHUFFLENET.name}, builtin.`,
    },
  );
}

/** The settled backbone's ONNX file, or undefined for built-in features. */
export function backboneFile({ backbone }: ImagesRequest, context: Context): string | undefined {
  if (backbone === "builtin") return undefined;
  return backbone === SHUFFLENET.name ? downloadLocation(SHUFFLENET, context) : backbone;
}

export async function offerDownload(request: ImagesRequest, context: Context): Promise<Offer | undefined> {
  if (request.trainer !== "embedded" || request.backbone !== "auto" || request.dryRun) return undefined;
  if (await isDownloaded(SHUFFLENET, context)) return undefined;
  const size = formatBytes(SHUFFLENET.bytes);
  return {
    question: `A pretrained backbone makes a much better model. Download ${SHUFFLENET.description} (${size}, once) from ${new URL(SHUFFLENET.url).host}?`,
    options: { backbone: SHUFFLENET.name },
  };
}
