import { openBmp } from "./bmp.js";
import { openJpeg } from "./jpeg/open.js";
import type { Picture } from "./picture.js";
import { openRaster } from "./raster.js";
import { sniffFormat } from "./sniff.js";

/** The one way in, so that training, prediction and reports all see the same picture in a file. */
export async function openPicture(bytes: Buffer): Promise<Picture> {
  const format = sniffFormat(bytes);
  if (format === "JPEG") return openJpeg(bytes);
  return format === "BMP" ? openBmp(bytes) : openRaster(bytes, format);
}
