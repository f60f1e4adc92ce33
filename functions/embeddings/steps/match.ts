import { z } from "zod";
import { defineEndpoint } from "../../../shared/define/functions.js";
import { answerEach, SERVES_CALLS } from "../serving/calls.js";
import { DEFAULT_SHOW } from "../serving/version.js";

const matches = z.array(z.object({ id: z.string(), score: z.number(), name: z.string().optional() }));

/** The items most like each instance's ids. */
export const match = defineEndpoint({
  name: "embeddings-match",
  title: "Matching",
  ...SERVES_CALLS,
  output: z.object({ version: z.string(), predictions: z.array(z.object({ matches, unknown: z.array(z.string()) })) }),
  // As in the original, a `show` that is not all digits counts as missing.
  run: (input, context) =>
    answerEach(input, context, (open, ids, show) =>
      open.match(ids, /^\d+$/.test(String(show)) ? Number(show) : DEFAULT_SHOW),
    ),
});
