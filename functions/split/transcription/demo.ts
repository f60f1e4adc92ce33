/** Made-up recordings whose notes are known. */
import { WavWriter } from "./audio/wav-writer.js";
import { hzOfPitch, SAMPLE_RATE } from "./grid.js";

const PENTATONIC = [0, 2, 4, 7, 9, 12, 14, 16];
const BEAT_SECONDS = 0.3;

/** A plucked tune over a bass line, different for each `number`. */
export function demoTrack(number: number, seconds: number): { wav: Uint8Array; notesCsv: string } {
  const samples = new Float32Array(Math.round(seconds * SAMPLE_RATE));
  const lines = ["start,end,midi"];
  let state = number;
  const draw = (choices: number): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * choices);
  };
  const play = (pitch: number, beat: number, beats: number): void => {
    const [start, end] = [beat * BEAT_SECONDS, Math.min((beat + beats - 0.1) * BEAT_SECONDS, seconds)];
    lines.push(`${start.toFixed(4)},${end.toFixed(4)},${pitch}`);
    // The level tells apart two short tracks that happen to have the same notes.
    pluck(
      samples.subarray(Math.round(start * SAMPLE_RATE), Math.round(end * SAMPLE_RATE)),
      pitch,
      5000 + (number % 2000),
    );
  };
  const key = 55 + (number % 12);
  for (let beat = 0; beat * BEAT_SECONDS < seconds; beat++) {
    play(key + (PENTATONIC[draw(PENTATONIC.length)] ?? 0), beat, 1);
    if (beat % 4 === 0) play(key - 12 - 5 * draw(2), beat, 4);
  }
  const writer = new WavWriter();
  writer.write(samples);
  return { wav: writer.finish(), notesCsv: `${lines.join("\n")}\n` };
}

function pluck(samples: Float32Array, pitch: number, level: number): void {
  const turn = (2 * Math.PI * hzOfPitch(pitch)) / SAMPLE_RATE;
  for (let n = 0; n < samples.length; n++) {
    const envelope = Math.min(1, n / 100, (samples.length - n) / 200) * Math.exp((-3 * n) / samples.length);
    samples[n] = (samples[n] as number) + level * envelope * (Math.sin(turn * n) + 0.4 * Math.sin(2 * turn * n));
  }
}
