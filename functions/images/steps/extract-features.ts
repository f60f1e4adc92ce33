import pMap from "p-map";
import { z } from "zod";
import { digest } from "../../../shared/digest/index.js";
import { baseName, join } from "../../../shared/locations/index.js";
import { readPixels } from "../../../shared/pictures/index.js";
import { defineTask } from "../../../shared/runs/tasks.js";
import { unlessMissing } from "../../../shared/stored/index.js";
import { IMAGES_AT_ONCE } from "../backends/embedded/classify.js";
import { SharedModel } from "../backends/embedded/shared-model.js";
import { type Backbone, openBackbone, TRAINER_VERSION } from "../model/index.js";

const backbones = new SharedModel<Backbone>();

/** Runs the backbone over images. Features are cached by the hashes of the backbone and the image. */
export const extractFeatures = defineTask({
  name: "images-extract-features",
  title: "Extracting features",
  memoryMiB: 2048,
  timeoutSeconds: 540,
  reads: ["output"],
  writes: ["scratch"],
  uses: [],
  request: z.unknown(),
  unit: "images",
  itemsPerTask: 32,
  /** The backbone's file is named for its hash. */
  setup: z.object({ backbone: z.string() }),
  item: z.object({ at: z.string(), sha256: z.string() }),
  /** One object that holds the task's vectors end to end, as 32-bit floats. */
  output: z.object({ features: z.string(), images: z.int() }),

  async run({ setup: { backbone }, items, tick }, run, { objects, settings }) {
    const cache = join(settings.scratch, "features", `${baseName(backbone).slice(0, 24)}.v${TRAINER_VERSION}`);
    const open = async (): Promise<Backbone> => openBackbone(await objects.read(backbone));
    const compute = (at: string): Promise<Uint8Array> =>
      backbones.use(backbone, open, async (model) => {
        const vector = await model.features(await readPixels(await objects.read(at), model.preprocessing));
        return new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength);
      });

    const vectors = await pMap(
      items,
      async ({ at, sha256 }) => {
        const cached = await unlessMissing(objects.read(join(cache, sha256)));
        const vector = cached ?? (await compute(at));
        if (!cached) await objects.write(join(cache, sha256), vector);
        tick();
        return vector;
      },
      IMAGES_AT_ONCE,
    );
    const features = join(run.scratch, "features", digest([backbone, items.map(({ sha256 }) => sha256)]));
    await objects.write(features, Buffer.concat(vectors));
    return { features, images: items.length };
  },
});
