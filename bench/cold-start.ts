import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { type Figure, measure, median, ROOT } from "./measure.js";

const start = z.object({ wallMs: z.number(), cpuMs: z.number() });

const coldStarts = z.array(
  z.object({
    name: z.string(),
    /** Each follows the start of a function that does nothing, so that the two meet the same load. */
    starts: z.array(z.object({ empty: start, own: start })).min(1),
    /** From the call that found it cold, and so including its start. Absent if no measured run calls it. */
    firstAnswer: z.object({ wallMs: z.number(), peakMiB: z.number() }).optional(),
    /** Over every call of the measured runs. */
    peakMiB: z.number().optional(),
    declaredMiB: z.number(),
  }),
);
export type ColdStarts = z.infer<typeof coldStarts>;

const MOST_RATIO = 2;

/** Each function from the built archive, through the Functions Framework, in runs on the rehearsal's stand-ins. */
export async function coldStartBench(folder: string): Promise<Figure[]> {
  const file = join(folder, "cold-starts.json");
  process.env.COLD_STARTS_FILE = file;
  const config = "test/rehearsal/cold-start/vitest.config.ts";
  await measure(process.execPath, ["node_modules/vitest/vitest.mjs", "run", "--config", config], ROOT);
  const functions = coldStarts.parse(JSON.parse(readFileSync(file, "utf8")));
  const emptyMs = median(functions.flatMap(({ starts }) => starts.map(({ empty }) => empty.wallMs)));
  return [{ name: "An empty function, listening", value: `${emptyMs.toFixed(0)} ms` }, ...functions.flatMap(figures)];
}

function figures({ name, starts, firstAnswer, peakMiB, declaredMiB }: ColdStarts[number]): Figure[] {
  const ratio = (of: "wallMs" | "cpuMs"): number => median(starts.map(({ own, empty }) => own[of] / empty[of]));
  const wallMs = median(starts.map(({ own }) => own.wallMs));
  const listening = {
    name: `${name}, listening`,
    value: `${wallMs.toFixed(0)} ms, ${ratio("wallMs").toFixed(2)}x; CPU ${ratio("cpuMs").toFixed(2)}x`,
    target: `at most ${MOST_RATIO}x`,
    met: ratio("wallMs") <= MOST_RATIO,
  };
  if (!firstAnswer || peakMiB === undefined) return [listening];
  return [
    listening,
    {
      name: "  First answer; later peak",
      value: `${firstAnswer.wallMs.toFixed(0)} ms, ${firstAnswer.peakMiB.toFixed(0)} MiB; ${peakMiB.toFixed(0)} MiB`,
      target: `under ${declaredMiB} MiB`,
      met: peakMiB < declaredMiB,
    },
  ];
}
