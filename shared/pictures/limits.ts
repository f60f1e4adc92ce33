import { Rejection } from "./rejection.js";

export const MIN_SIDE = 8;
/** The most that libjpeg reads or writes. */
export const MAX_JPEG_SIDE = 65_500;
/** Vertex AI's limit for one training image. */
export const MAX_JPEG_BYTES = 30_000_000;
/** Leaves room for the 16384 x 12288 of a 200-megapixel phone. */
export const MAX_PIXELS = 250_000_000;
/** For what is unpacked whole into memory rather than streamed. */
export const MAX_UNPACKED_PIXELS = 64_000_000;
/** Encoders write about ten. Each costs a pass over the whole picture, however few bytes it has. */
export const MAX_JPEG_SCANS = 100;

export interface Size {
  width: number;
  height: number;
}

/** Judges the size that a header declares, before anything is decoded. */
export function checkSize({ width, height }: Size, maxPixels: number = MAX_PIXELS): void {
  if (width * height > maxPixels) {
    throw new Rejection(
      "too-many-pixels",
      `The picture declares ${width} x ${height} pixels, over the limit of ${Math.floor(maxPixels / 1e6)} megapixels`,
      "If it is a real picture, shrink it or cut it into tiles.",
    );
  }
  if (Math.min(width, height) < MIN_SIDE) {
    throw new Rejection(
      "too-small",
      `The picture is only ${width} x ${height} pixels, so it is probably a placeholder`,
      `Use a picture of at least ${MIN_SIDE} pixels a side.`,
    );
  }
}
