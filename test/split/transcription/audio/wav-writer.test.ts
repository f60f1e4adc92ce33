import { describe, expect, it } from "vitest";
import { Pcm } from "../../../../functions/split/transcription/audio/pcm.js";
import { WavWriter } from "../../../../functions/split/transcription/audio/wav-writer.js";

const samplesOf = (wav: Buffer) => Array.from({ length: (wav.length - 44) / 2 }, (_, n) => wav.readInt16LE(44 + 2 * n));

describe("the WAV writer", () => {
  it.each([
    [[0.5, 1.5, -0.5, -2.5, 32_767.4, -32_768.5], [0, 2, 0, -2, 32_767, -32_768], 0],
    [[1, 32_768], [1, 32_767], 0],
    [[1, 32_769, -32_769, 3e9, -2e7], [1, 32_767, -32_768, 32_767, -32_768], 4],
  ])("rounds and clips %j alike with and without the converter", async (given, expected, clipped) => {
    for (const converter of [undefined, await Pcm.open()]) {
      const writer = new WavWriter();
      writer.write(Float32Array.from(given), converter);
      expect([samplesOf(writer.finish()), writer.clipped]).toEqual([expected, clipped]);
    }
  });

  it("keeps nothing of the last track", async () => {
    const [used, fresh] = [new WavWriter(), new WavWriter()];
    used.write(Float32Array.of(9, 1e6, Number.NaN, 9), await Pcm.open());
    expect(used).toMatchObject({ finite: false, silent: false });
    for (const writer of [used, fresh]) {
      writer.begin(2);
      writer.write(new Float32Array(2), await Pcm.open());
    }
    expect(used).toMatchObject({ length: 2, clipped: 0, finite: true, silent: true });
    expect(used.finish()).toEqual(fresh.finish());
  });
});
