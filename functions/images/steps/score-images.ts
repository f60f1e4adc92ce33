import pMap from "p-map";
import { z } from "zod";
import { readPixels } from "../../../shared/pictures/index.js";
import { defineTask } from "../../../shared/runs/tasks.js";
import { IMAGES_AT_ONCE, likeliest, withClassifier } from "../backends/embedded/classify.js";

/** Runs the finished model file over held-out images, so that what is measured is exactly what is published. */
export const scoreImages = defineTask({
  name: "images-score-images",
  title: "Testing the model",
  memoryMiB: 2048,
  timeoutSeconds: 540,
  reads: ["output"],
  writes: [],
  uses: [],
  request: z.unknown(),
  unit: "images",
  itemsPerTask: 32,
  setup: z.object({ model: z.string() }),
  item: z.string(),
  output: z.array(z.object({ index: z.int(), confidence: z.number() })),

  run: ({ setup, items, tick }, _run, { objects }) =>
    withClassifier(objects, setup.model, async ({ classify, preprocessing }) => {
      const score = async (at: string): Promise<ReturnType<typeof likeliest>> => {
        const probabilities = await classify(await readPixels(await objects.read(at), preprocessing));
        tick();
        return likeliest(probabilities, 1);
      };
      return (await pMap(items, score, IMAGES_AT_ONCE)).flat();
    }),
});
