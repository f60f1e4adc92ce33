import { decodeExample, decodeTensor } from "../../../../shared/tfrecord/index.js";
import { FULL_SCALE } from "../audio/types.js";
import { WAV_HEADER_BYTES } from "../audio/wav-writer.js";
import { FRAME_RATE, SAMPLE_RATE } from "../grid.js";
import type { Run } from "../rolls.js";

/** A stretch of a written record, small enough to draw. Frames count from its start. */
export interface Excerpt {
  /** Of the whole track. */
  seconds: number;
  noteCount: number;
  firstFrame: number;
  frames: number;
  notes: Run[];
  onsets: Run[];
  contours: Run[];
  /** The audio's peak in each frame, from 0 to 1. */
  peaks: number[];
}

const MOST_FRAMES = 12 * FRAME_RATE;

/** It begins on the second in which the first note does. */
export function excerptOf(record: Buffer): Excerpt {
  const features = decodeExample(record);
  const bytes = (name: string): Buffer => features[name]?.bytes?.[0] ?? Buffer.alloc(0);
  const cells = (name: string): Tensor => decodeTensor(bytes(`${name}_indices`)).values;
  const [onsets, contours] = [cells("onsets"), cells("contours")];
  const pcm = bytes("audio_wav").subarray(WAV_HEADER_BYTES);
  const seconds = pcm.length / 2 / SAMPLE_RATE;
  const allFrames = Math.ceil(seconds * FRAME_RATE);
  const frames = Math.min(allFrames, MOST_FRAMES);
  const firstFrame =
    FRAME_RATE * Math.floor(Math.min(Number(onsets[0] ?? contours[0] ?? 0), allFrames - frames) / FRAME_RATE);
  return {
    seconds,
    noteCount: onsets.length / 2,
    firstFrame,
    frames,
    notes: runsOf(cells("notes"), firstFrame, frames),
    onsets: runsOf(onsets, firstFrame, frames),
    contours: runsOf(contours, firstFrame, frames),
    peaks: Array.from({ length: frames }, (_, frame) => peakAt(pcm, firstFrame + frame)),
  };
}

type Tensor = ReturnType<typeof decodeTensor>["values"];

function runsOf(cells: Tensor, firstFrame: number, frames: number): Run[] {
  const runs: Run[] = [];
  const latest = new Map<number, Run>();
  // Reading the low halves of the 64-bit numbers spares making a BigInt of each.
  const halves = new Uint32Array(cells.buffer, cells.byteOffset, cells.byteLength / 4);
  for (let at = 0; at < halves.length; at += 4) {
    const frame = (halves[at] as number) - firstFrame;
    if (frame < 0 || frame >= frames) continue;
    const bin = halves[at + 2] as number;
    const run = latest.get(bin);
    if (run && frame >= run.first && frame <= run.last + 1) run.last = Math.max(run.last, frame);
    else {
      const begun = { first: frame, last: frame, bin };
      runs.push(begun);
      latest.set(bin, begun);
    }
  }
  return runs;
}

function peakAt(pcm: Buffer, frame: number): number {
  const offset = (position: number): number =>
    Math.min(2 * Math.round((position * SAMPLE_RATE) / FRAME_RATE), pcm.length);
  const view = new DataView(pcm.buffer, pcm.byteOffset, pcm.length);
  let peak = 0;
  for (let at = offset(frame), end = offset(frame + 1); at < end; at += 2)
    peak = Math.max(peak, Math.abs(view.getInt16(at, true)));
  return peak / FULL_SCALE;
}
