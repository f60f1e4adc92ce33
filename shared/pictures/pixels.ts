import { openPicture } from "./open.js";

export const THUMBNAIL_TYPE = "image/webp";

/** Beyond this, scaling the whole picture before cropping it would make far more pixels than are kept. */
const MAX_ASPECT = 8;

/**
 * What a model sees: the shorter side scaled to `resize`, then the central `size` x `size`, as RGB rows.
 * Throws an InputError whose code is the reason that inspectPicture would give.
 */
export async function readPixels(bytes: Buffer, shape: { resize: number; size: number }): Promise<Uint8Array> {
  const { width, height, render } = await openPicture(bytes);
  const { size } = shape;
  const shorter = Math.min(width, height);
  const scale = Math.max(shape.resize, size) / shorter;

  // Cropping first rules out shrinking on load, so it is kept for strips.
  if (Math.max(width, height) > MAX_ASPECT * shorter) {
    const crop = centre(width, height, Math.max(1, Math.round(size / scale)));
    return render((image) => image.extract(crop).resize(size, size, { fit: "fill" }).raw());
  }
  const [across, down] = [Math.round(width * scale), Math.round(height * scale)];
  return render((image) =>
    image
      .resize(across, down, { fit: "fill" })
      .extract(centre(across, down, size))
      .raw(),
  );
}

/** A small copy for a report, fitting inside `side` x `side` and never enlarged. */
export async function thumbnail(bytes: Buffer, side: number): Promise<Buffer> {
  const { width, height, render } = await openPicture(bytes);
  const scale = Math.min(1, side / Math.max(width, height));
  const shrunk = (length: number): number => Math.max(1, Math.round(length * scale));
  return render((image) =>
    image.resize(shrunk(width), shrunk(height), { fit: "fill" }).webp({ quality: 70, effort: 2 }),
  );
}

function centre(width: number, height: number, side: number): Record<"left" | "top" | "width" | "height", number> {
  return { left: Math.floor((width - side) / 2), top: Math.floor((height - side) / 2), width: side, height: side };
}
