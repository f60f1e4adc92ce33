import { MAX_JPEG_SIDE } from "../../../shared/pictures/limits.js";
import { openPicture } from "../../../shared/pictures/open.js";
import type { Picture } from "../../../shared/pictures/picture.js";
import { Rejection } from "../../../shared/pictures/rejection.js";
import { Dropped } from "./encoder.js";

export interface Sizing {
  maxSide?: number | undefined;
  resize?: string | undefined;
}

interface Size {
  width: number;
  height: number;
}

export interface Fitted extends Size {
  bytes: Buffer;
  format: "jpeg" | "png";
}

const CHECK_SIDE = 32;
const JPEG_ENCODING = { quality: 95, chromaSubsampling: "4:4:4", optimiseCoding: false };

/** A sound JPEG or PNG of the right size keeps its bytes. A PNG stays one, as masks and drawings must lose nothing. */
export async function fitPicture(bytes: Buffer, sizing: Sizing): Promise<Fitted> {
  try {
    const picture = await openPicture(bytes);
    const format = picture.obstacles.includes("PNG") ? "png" : "jpeg";
    const { width, height } = targetSize(picture, sizing);
    const isPlain = picture.obstacles.every((obstacle) => obstacle === "PNG");
    if (isPlain && width === picture.width && height === picture.height) {
      // Either way reads all the data, which proves the file whole.
      if (!picture.quickSketch?.(CHECK_SIDE))
        await picture.render((image) => image.resize(CHECK_SIDE, CHECK_SIDE, { fit: "fill" }).raw());
      return { bytes, format, width, height };
    }
    const fitted = await picture.render((image) => {
      const sized = image.resize(width, height, { fit: sizing.resize ? "cover" : "fill" });
      return format === "png" ? sized.png() : sized.jpeg(JPEG_ENCODING);
    });
    return { bytes: fitted, format, width, height };
  } catch (error) {
    throw error instanceof Rejection ? new Dropped(error.reason, `${error.message}. ${error.fix}`) : error;
  }
}

function targetSize(picture: Picture, { resize, maxSide = MAX_JPEG_SIDE }: Sizing): Size {
  const [width, height] = resize?.split(/\D/).map(Number) ?? [];
  if (width && height) return { width, height };
  const scale = Math.min(1, Math.min(maxSide, MAX_JPEG_SIDE) / Math.max(picture.width, picture.height));
  const scaled = (side: number): number => Math.max(1, Math.round(side * scale));
  return { width: scaled(picture.width), height: scaled(picture.height) };
}
