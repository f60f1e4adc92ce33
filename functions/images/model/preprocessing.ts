import { z } from "zod";
import { MAX_MODEL_SIDE } from "../limits.js";

/** Shorter side to `resize`, centre crop to `size`, then each RGB value is (pixel / 255 - mean) / std. */
export interface Preprocessing {
  resize: number;
  size: number;
  layout: "NCHW" | "NHWC";
  mean: [number, number, number];
  std: [number, number, number];
}

export type PixelScale = "imagenet" | "unit" | "signed" | "raw";

export const PIXEL_SCALES: Record<PixelScale, Pick<Preprocessing, "mean" | "std">> = {
  imagenet: { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] },
  unit: { mean: [0, 0, 0], std: [1, 1, 1] },
  signed: { mean: [0.5, 0.5, 0.5], std: [0.5, 0.5, 0.5] },
  raw: { mean: [0, 0, 0], std: [1 / 255, 1 / 255, 1 / 255] },
};

const positive = z.number().positive();

export const preprocessingSchema: z.ZodType<Preprocessing> = z.object({
  resize: positive.int().max(2 * MAX_MODEL_SIDE),
  size: positive.int().max(MAX_MODEL_SIDE),
  layout: z.enum(["NCHW", "NHWC"]),
  mean: z.tuple([z.number(), z.number(), z.number()]),
  std: z.tuple([positive, positive, positive]),
});

/** The shape of one image, without the batch. */
export function imageShape({ size, layout }: Preprocessing): number[] {
  return layout === "NCHW" ? [3, size, size] : [size, size, 3];
}

/** Rows of RGB bytes, as a batch of one. */
export function toInput(pixels: Uint8Array, preprocessing: Preprocessing): { dims: number[]; data: Float32Array } {
  const { size, layout, mean, std } = preprocessing;
  const area = size * size;
  checkPixels(pixels, size);
  const data = new Float32Array(area * 3);
  const [channelStep, pixelStep] = layout === "NCHW" ? [area, 1] : [1, 3];
  for (const channel of [0, 1, 2] as const) {
    const scaled = new Float32Array(256).map((_, byte) => (byte / 255 - mean[channel]) / std[channel]);
    for (let pixel = 0; pixel < area; pixel++) {
      data[channel * channelStep + pixel * pixelStep] = scaled[pixels[pixel * 3 + channel] ?? 0] ?? 0;
    }
  }
  return { dims: [1, ...imageShape(preprocessing)], data };
}

export function checkPixels(pixels: Uint8Array, size: number): void {
  if (pixels.length === size * size * 3) return;
  throw new RangeError(`Expected ${size} x ${size} RGB pixels, but got ${pixels.length} bytes`);
}
