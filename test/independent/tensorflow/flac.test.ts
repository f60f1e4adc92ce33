import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { signatures } from "../../split/transcription/support/flac.js";
import { tempFolder } from "../../support/folders.js";

/** libFLAC's own program comes with librosa. */
const flac = join(dirname(process.env.TRAINYARD_TENSORFLOW_PYTHON ?? ""), "flac");
const SECTION = 9001;

/** Sections that draw out each kind of subframe and stereo mode: tones, silence, noise, coarse steps and clicks. */
function rawSignal(channels: number, bits: number) {
  let state = 1;
  const noise = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    return state / 2 ** 31;
  };
  const chord = (n: number) =>
    [1, 1.7, 2.9, 4.3, 7.1, 11.3, 19.7].reduce((sum, k) => sum + Math.sin(k * n * 0.07) / 7.1, 0);
  const sections = [
    (n: number, channel: number) => chord(n) * (1 - channel / 50) + 1e-4 * noise(),
    () => 0,
    noise,
    (n: number, channel: number) => Math.round(chord(n + channel) * 15) / 16,
    (n: number) => (n % 997 === 0 ? -1 : 1e-3 * noise()),
    (n: number, channel: number) => 0.9 * Math.sin(n / 40) + (channel === 0 ? 0.05 * noise() : 0),
    (n: number, channel: number) => 0.9 * Math.sin(n / 40) + (channel === 1 ? 0.05 * noise() : 0),
    (n: number, channel: number) => (channel % 2 ? -0.99 : 0.99) * Math.sin(n / 9),
  ];
  const width = bits / 8;
  const bytes = Buffer.alloc(sections.length * SECTION * channels * width);
  for (let at = 0; at * width < bytes.length; at++) {
    const n = Math.floor(at / channels);
    bytes.writeIntLE(
      Math.floor((sections[Math.floor(n / SECTION)]?.(n, at % channels) ?? 0) * 2 ** (bits - 1)),
      at * width,
      width,
    );
  }
  return bytes;
}

it.each([
  [1, 16, 44_100, "-5"],
  [2, 16, 48_000, "-0"],
  [2, 16, 44_100, "-8"],
  [2, 8, 11_025, "-8 -b 192"],
  [2, 24, 96_000, "-8 -b 4608 -r 8"],
  [2, 24, 250_000, "--lax -m -l 32 -b 4097"],
  [2, 32, 384_000, "-8"],
  [2, 16, 700_001, "--lax -m -l 3 -b 17"],
  [8, 32, 37_801, "--lax -l 20 -b 65535"],
])(
  "decodes bit for bit what libFLAC makes of %i channels of %i bits at %i Hz with %s",
  async (channels, bits, rate, flags) => {
    const folder = tempFolder({ "in.raw": rawSignal(channels, bits) });
    const raw = ["--force-raw-format", "--endian=little", "--sign=signed", `--channels=${channels}`, `--bps=${bits}`];
    execFileSync(flac, ["-s", ...raw, `--sample-rate=${rate}`, ...flags.split(" "), "-o", "out.flac", "in.raw"], {
      cwd: folder,
    });
    const { stored, decoded } = await signatures(readFileSync(join(folder, "out.flac")));
    expect(decoded).toBe(stored);
  },
);
