import type { Sharp } from "sharp";
import { toEightBits } from "./depth.js";
import { checkSize, MAX_PIXELS, MAX_UNPACKED_PIXELS } from "./limits.js";
import { loadSharp } from "./load-sharp.js";
import { type Picture, rotationObstacle } from "./picture.js";
import { corrupt, Rejection, truncated } from "./rejection.js";
import type { Format } from "./sniff.js";
import { isCutShort } from "./truncation.js";

/** Opens any format but JPEG that libvips reads. Of an animation or a many-page file, it gives the first picture. */
export async function openRaster(bytes: Buffer, format: Format): Promise<Picture> {
  const sharp = await loadSharp();
  const fail = (cause: unknown): never => {
    if (cause instanceof Rejection) throw cause;
    throw isCutShort(bytes, format) ? truncated(format) : corrupt(format, cause);
  };

  // Warnings here are about metadata, such as a microscope's private TIFF tags, and say nothing of the pixels.
  const open = (): Sharp => sharp(bytes, { autoOrient: true, failOn: "error", limitInputPixels: false });
  const metadata = await open().metadata().catch(fail);
  // Only these are decoded a few rows at a time.
  const isStreamed = format === "TIFF" || (format === "PNG" && !metadata.isProgressive);
  checkSize(metadata.autoOrient, isStreamed ? MAX_PIXELS : MAX_UNPACKED_PIXELS);
  // These two decoders paint what they have, or whatever zeros decode to, without complaint.
  if ((format === "GIF" || format === "WebP") && isCutShort(bytes, format)) throw truncated(format);
  const openEightBits = await toEightBits(open, metadata).catch(fail);

  const render = (finish: (image: Sharp) => Sharp): Promise<Buffer> =>
    finish(openEightBits().flatten({ background: "white" }))
      .toBuffer()
      .catch(fail);
  return { ...metadata.autoOrient, obstacles: [format, ...rotationObstacle(metadata.orientation)], note: "", render };
}
