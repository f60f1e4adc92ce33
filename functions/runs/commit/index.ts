import { z } from "zod";
import { defineStep } from "../../../shared/define/functions.js";
import { placeOf, runRef } from "../../../shared/runs/record.js";
import { Run } from "../../../shared/runs/run.js";
import { commitRun } from "./procedure.js";

export const commit = defineStep({
  name: "commit",
  title: "Moving the results into place",
  memoryMiB: 1024,
  timeoutSeconds: 1800,
  reads: ["state"],
  writes: ["scratch", "output"],
  uses: [],
  input: z.object({ run: runRef }),
  output: z.object({}),

  async run({ run: ref }, context) {
    const run = await Run.open(ref, z.unknown(), context);
    const place = placeOf(run.record);
    if (place) await commitRun(run, place);
    return {};
  },
});
