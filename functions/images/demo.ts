import pMap from "p-map";
import type { Demo } from "../../shared/define/pipeline.js";
import { join } from "../../shared/locations/index.js";
import type { Objects } from "../../shared/ports/objects.js";
import { drawBeetle, KINDS, type Kind } from "./demo/draw.js";

const PHOTOS_A_KIND = { usual: 100, tiny: 10 };

/** Generates a folder of labelled pictures, with the flaws of a real one, and a few more that the model never sees. */
export async function demo(objects: Objects, folder: string, size?: "tiny"): Promise<Demo> {
  const [photos, unseen, out] = [join(folder, "photos"), join(folder, "unseen"), join(folder, "results")];
  const photo = (kind: Kind, name: string): string => join(photos, kind, `${name}.jpg`);
  const files: Array<[string, () => Promise<Buffer>]> = KINDS.flatMap((kind) => [
    ...Array.from({ length: PHOTOS_A_KIND[size ?? "usual"] }, (_unused, number): [string, () => Promise<Buffer>] => [
      photo(kind, `IMG_${String(number).padStart(4, "0")}`),
      () => drawBeetle(kind, number),
    ]),
    [join(unseen, `${kind.toLowerCase().replace(" ", "-")}.jpg`), () => drawBeetle(kind, -1)],
  ]);
  files.push(
    [photo("Ladybird", "IMG_0003 copy"), () => drawBeetle("Ladybird", 3)],
    [photo("Tiger beetle", "IMG_0005 cropped"), () => drawBeetle("Tiger beetle", 5, 6)],
    [photo("Rose chafer", "cut short"), async () => (await drawBeetle("Rose chafer", -2)).subarray(0, 2000)],
  );
  // A file that is there already is left alone, so that a second demo finds its input unchanged.
  await pMap(files, async ([uri, draw]) => (await objects.stat(uri)) ?? objects.write(uri, await draw()), {
    concurrency: 4,
  });
  return {
    request: { pipeline: "images", source: photos, out, ...(size && { minImagesPerClass: 5, maxAccuracyDrop: 1 }) },
    next: { title: "Classifying pictures that the model has never seen", command: ["predict", out, unseen] },
  };
}
