import { z } from "zod";
import { defineEndpoint } from "../../../shared/define/functions.js";
import { answerEach, SERVES_CALLS } from "../serving/calls.js";

const prediction = z.object({ vector: z.array(z.number()), unknown: z.array(z.string()) });

/** The mean of the vectors of each instance's ids. */
export const lookup = defineEndpoint({
  name: "embeddings-lookup",
  title: "Looking up vectors",
  ...SERVES_CALLS,
  output: z.object({ version: z.string(), predictions: z.array(prediction) }),
  run: (input, context) => answerEach(input, context, (open, ids) => open.lookup(ids)),
});
