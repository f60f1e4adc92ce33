import { createHash } from "node:crypto";
import { convertToJpeg } from "./convert.js";
import { MAX_JPEG_BYTES, MIN_SIDE } from "./limits.js";
import { SKETCH_SIDE, signatureOf } from "./look-alikes/signature.js";
import { openPicture } from "./open.js";
import type { Picture } from "./picture.js";
import { Rejection, type RejectionReason } from "./rejection.js";

export interface PictureFacts {
  /** Of the kept bytes, in hex. */
  sha256: string;
  width: number;
  height: number;
  /** For findLookAlikes. Empty when the picture is too featureless to compare. */
  signature: string;
  /** Why the file was converted, for people: "WebP", "CMYK, EXIF rotation". Empty when its own bytes were kept. */
  converted: string;
}

export type Inspection =
  { ok: true; jpeg: Buffer; facts: PictureFacts } | { ok: false; reason: RejectionReason; detail: string };

/** Judges a file by its content and gives a JPEG that any trainer reads rightly. That JPEG inspects to the same result. */
export async function inspectPicture(bytes: Buffer, options: { maxSide?: number }): Promise<Inspection> {
  const maxSide = Math.max(MIN_SIDE, Math.floor(options.maxSide ?? Number.POSITIVE_INFINITY));
  try {
    const picture = await openPicture(bytes);
    const obstacles = [...picture.obstacles];
    if (Math.max(picture.width, picture.height) > maxSide) obstacles.push(`larger than ${maxSide} px`);
    if (bytes.length > MAX_JPEG_BYTES) obstacles.push(`larger than ${MAX_JPEG_BYTES / 1e6} MB`);
    if (obstacles.length === 0) return await keep(bytes, picture);
    const jpeg = await convertToJpeg(picture, maxSide, obstacles.join(", "));
    return await keep(jpeg, await openPicture(jpeg));
  } catch (thrown) {
    if (!(thrown instanceof Rejection)) throw thrown;
    return { ok: false, reason: thrown.reason, detail: `${thrown.message}. ${thrown.fix}` };
  }
}

async function keep(jpeg: Buffer, { width, height, note, render, quickSketch }: Picture): Promise<Inspection> {
  // Either way reads every coded block, which proves the file whole.
  const sketch =
    quickSketch?.(SKETCH_SIDE) ??
    (await render((image) => image.resize(SKETCH_SIDE, SKETCH_SIDE, { fit: "fill", kernel: "linear" }).raw()));
  const sha256 = createHash("sha256").update(jpeg).digest("hex");
  return { ok: true, jpeg, facts: { sha256, width, height, signature: signatureOf(sketch), converted: note } };
}
