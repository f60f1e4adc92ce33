import { describe, expect, it } from "vitest";
import { openResampler } from "../../../../functions/split/transcription/audio/resampler/index.js";
import { tone } from "../support/wav.js";

async function resample(input: Float64Array, rate: number, piece = 4096) {
  const output: number[] = [];
  const resampler = await openResampler(rate, (samples) => {
    for (const sample of samples) output.push(sample);
  });
  for (let at = 0; at < input.length; at += piece) resampler.write(Float32Array.from(input.subarray(at, at + piece)));
  resampler.end();
  return output;
}

/** The largest difference from a tone of level 1, away from where it starts and stops. */
function errorDb(output: number[], expected?: Float64Array) {
  const errors = output.map((sample, n) => Math.abs(sample - (expected?.[n] ?? 0))).slice(600, -600);
  return 20 * Math.log10(Math.max(...errors));
}

describe("the resampler", () => {
  it.each([8000, 11_025, 16_000, 22_051, 32_000, 44_056, 44_100, 48_000, 88_200, 96_000, 192_000, 250_000])(
    "from %i Hz keeps a tone's level and phase, and adds nothing above -95 dB",
    async (rate) => {
      for (const hz of [27.5, 1000, 0.91 * (Math.min(rate, 22_050) / 2)]) {
        const output = await resample(tone(hz, rate, rate, 1), rate);
        expect(output).toHaveLength(22_050);
        expect(errorDb(output, tone(hz, 22_050, 22_050, 1))).toBeLessThan(-95);
      }
    },
  );

  it.each([24_000, 32_000, 44_100, 48_000, 96_000, 192_000])(
    "from %i Hz keeps every alias 100 dB down",
    async (rate) => {
      for (let step = 0; step < 30; step++) {
        const hz = 11_026 + (rate / 2 - 11_026) * (step / 30) ** 2;
        expect(errorDb(await resample(tone(hz, rate, rate / 10, 1), rate)), `${hz} Hz`).toBeLessThan(-100);
      }
    },
  );

  it("gives the same samples whatever pieces the input comes in, and whatever came before", async () => {
    const input = tone(997, 48_000, 50_000);
    const first = await resample(input, 48_000, 50_000);
    await resample(tone(50, 48_000, 777), 48_000);
    expect(await resample(input, 48_000, 7)).toEqual(first);
  });

  it("keeps a click at the very start in its place, and rounds the length up", async () => {
    const output = await resample(Float64Array.of(1, 0, 0), 44_100);
    expect(output).toHaveLength(2);
    expect(output[0]).toBeCloseTo(0.9565 / 2, 4);
  });
});
