import { describe, expect, it } from "vitest";
import { encode, refusal } from "../support/encode.js";
import { flacParts } from "../support/flac.js";
import { tone, wavFile } from "../support/wav.js";

const mono = [tone(440, 22_050, 2000, 0.99)];
const expected = wavFile(mono);

describe("FLAC", () => {
  it.each([
    { bits: 16, rate: 44_100 },
    { bits: 24, rate: 96_000 },
    { bits: 16, rate: 22_050, variable: true },
    { bits: 24, rate: 22_050, sized: false },
  ])("gives the very bytes that a WAV does, with %o", async (format) => {
    const stereo = [tone(440, format.rate, 40_001, 0.99), tone(3000, format.rate, 40_001)];
    const flac = await encode({ path: flacParts(stereo, format).file }, {}, 1001);
    expect(flac.wav.equals((await encode({ path: wavFile(stereo, format) })).wav)).toBe(true);
    expect(flac.counts.truncated).toBeUndefined();
  });

  it("takes one channel", async () => {
    const { file } = flacParts([tone(100, 22_050, 2000), ...mono]);
    expect((await encode({ path: file }, { channel: 2 })).wav).toEqual(expected);
  });

  it("passes over tags before and after", async () => {
    const path = Buffer.concat([
      Buffer.from("ID3\x04\0\0\0\0\0\x01."),
      flacParts(mono).file,
      Buffer.from("TAG".padEnd(128)),
    ]);
    expect((await encode({ path })).wav).toEqual(expected);
  });

  it("uses the whole frames of a file that is cut short, and says so", async () => {
    const { wav, counts } = await encode({ path: flacParts(mono).file.subarray(0, 1500) });
    expect(wav.subarray(44)).toEqual(expected.subarray(44, 44 + 2 * 512));
    expect(counts.truncated).toBe(1);
  });

  it("leaves out a file that has lost frames, which would put its notes out of step", async () => {
    const { header, frames } = flacParts(mono);
    for (const lost of [1, 3]) {
      const path = Buffer.concat([header, ...frames.toSpliced(2, lost)]);
      expect(await refusal({ path })).toBe("undecodable: /path is damaged after 0.0 s");
    }
  });

  it("leaves out a file with a damaged frame or header", async () => {
    const { file } = flacParts(mono);
    expect(await refusal({ path: Buffer.from(file).fill(7, 1400, 1410) })).toMatch(/^undecodable: .* damaged after/);
    expect(await refusal({ path: Buffer.from(file).fill(0, 1400, 2400) })).toMatch(/^undecodable: .* damaged after/);
    expect(await refusal({ path: file.subarray(0, 20) })).toMatch(/^undecodable: .* header is damaged/);
  });
});
