import type { SharpConstructor } from "sharp";

let loading: Promise<SharpConstructor> | undefined;

/** sharp, set up for one process a core and for pictures that are each read once. */
export function loadSharp(): Promise<SharpConstructor> {
  loading ??= import("sharp").then(({ default: sharp }) => {
    sharp.cache(false);
    sharp.concurrency(1);
    return sharp;
  });
  return loading;
}
