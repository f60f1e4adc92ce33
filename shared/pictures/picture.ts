import type { Sharp } from "sharp";
import type { Size } from "./limits.js";

/** A file whose header is acceptable. Its size is the upright one. */
export interface Picture extends Size {
  /** Why a trainer could not take the file as it is. Empty for an ordinary JPEG. */
  obstacles: string[];
  /** Why Trainyard made this file, if it did. */
  note: string;
  /** Hands `finish` the picture upright, in sRGB and on white. Throws a Rejection if the data proves unsound. */
  render(finish: (image: Sharp) => Sharp): Promise<Buffer>;
  /** The picture squeezed into an RGB square, where there is a quicker way than `render` that also proves it sound. */
  quickSketch?(side: number): Buffer | undefined;
}

export function rotationObstacle(orientation: number | undefined): string[] {
  return orientation !== undefined && orientation > 1 && orientation <= 8 ? ["EXIF rotation"] : [];
}
