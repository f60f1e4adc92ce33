import { withNote } from "./jpeg/note.js";
import { MAX_JPEG_BYTES, MAX_JPEG_SIDE, MIN_SIDE } from "./limits.js";
import type { Picture } from "./picture.js";

/** Optimised tables would save a few percent, but make libjpeg hold the whole picture in memory. */
const ENCODING = { quality: 95, chromaSubsampling: "4:4:4", optimiseCoding: false };

/** A baseline sRGB JPEG with no metadata but `note`, that needs no further conversion under the same `maxSide`. */
export async function convertToJpeg(picture: Picture, maxSide: number, note: string): Promise<Buffer> {
  let scale = Math.min(1, Math.min(maxSide, MAX_JPEG_SIDE) / Math.max(picture.width, picture.height));
  for (;;) {
    const width = Math.max(MIN_SIDE, Math.round(picture.width * scale));
    const height = Math.max(MIN_SIDE, Math.round(picture.height * scale));
    const encoded = await picture.render((image) =>
      image.resize(width, height, { fit: "fill", fastShrinkOnLoad: false }).jpeg(ENCODING),
    );
    const jpeg = withNote(encoded, note);
    if (jpeg.length <= MAX_JPEG_BYTES) return jpeg;
    scale *= 0.95 * Math.sqrt(MAX_JPEG_BYTES / jpeg.length);
  }
}
