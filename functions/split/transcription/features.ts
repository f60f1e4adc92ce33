/** The eleven features that basic-pitch trains on. */
import { encodeTensor } from "../../../shared/tfrecord/index.js";
import type { FeatureNote, Features } from "../encoders/encoder.js";
import type { Audio } from "./audio/index.js";
import { binOf, CONTOUR_SCALE, frameCount, frameOf, NOTE_SCALE } from "./grid.js";
import type { Labels } from "./labels/index.js";
import type { Note } from "./labels/types.js";
import { contourCells, distinctNotes, noteRuns, runCells } from "./rolls.js";
import type { Count } from "./warnings.js";

const tensor = (type: string, description: string): FeatureNote => ({
  description,
  decode: `tf.io.parse_tensor(value, tf.${type})`,
});

export const FEATURE_NOTES: Record<string, FeatureNote> = {
  file_id: { description: "The track's id" },
  source: { description: "The dataset's name" },
  audio_wav: { description: "A 22,050 Hz 16-bit mono WAV file", decode: "tf.audio.decode_wav(value)" },
  notes_indices: tensor("int64", "[K, 2]: each (frame, bin) in which a note sounds, at 86 frames a second"),
  notes_values: tensor("float32", "[K]: all 1"),
  onsets_indices: tensor("int64", "[K, 2]: the (frame, bin) in which each note starts"),
  onsets_values: tensor("float32", "[K]: all 1"),
  contours_indices: tensor("int64", "[K, 2]: each (frame, bin) in which a pitch sounds, at three bins a semitone"),
  contours_values: tensor("float32", "[K]: all 1"),
  notes_onsets_shape: tensor("int64", "(frames, 88), or (0, 0) without notes"),
  contours_shape: tensor("int64", "(frames, 264), or (0, 0) without notes or contours"),
};

/** All but the id and the source. */
export function trackFeatures(audio: Audio, labels: Labels, count: Count): Features {
  const frames = frameCount(audio.samples);
  const notes = distinctNotes(labels.notes ?? []);
  const runs = noteRuns(notes, frames, NOTE_SCALE);
  const hasContours = labels.contours.length > 0;
  const contours = hasContours
    ? contourCells(labels.contours, frames)
    : runCells(noteRuns(notes, frames, CONTOUR_SCALE));

  countLosses(notes, frames, count);
  if (runs.length === 0) count("no-notes");
  if (hasContours && contours.length === 0) count("no-contours");
  return {
    audio_wav: audio.wav,
    ...sparse("notes", runCells(runs)),
    ...sparse("onsets", runCells(runs.map((run) => ({ ...run, last: run.first })))),
    ...sparse("contours", contours),
    notes_onsets_shape: shape(notes.length > 0 ? [frames, NOTE_SCALE.bins] : [0, 0]),
    contours_shape: shape(notes.length > 0 || hasContours ? [frames, CONTOUR_SCALE.bins] : [0, 0]),
  };
}

function countLosses(notes: readonly Note[], frames: number, count: Count): void {
  const begun = notes.filter(({ start }) => frameOf(start, frames) !== undefined);
  const inRange = begun.filter(({ pitch }) => binOf(pitch, NOTE_SCALE) !== undefined);
  const cut = inRange.filter(({ end }) => frameOf(end, frames) === undefined);
  if (begun.length < notes.length) count("notes-past-end", notes.length - begun.length);
  if (inRange.length < begun.length) count("notes-out-of-range", begun.length - inRange.length);
  if (cut.length > 0) count("notes-cut", cut.length);
}

function sparse(name: string, cells: Uint32Array): Features {
  const length = cells.length / 2;
  return {
    [`${name}_indices`]: encodeTensor(widened(cells), length > 0 ? [length, 2] : [0]),
    [`${name}_values`]: encodeTensor(new Float32Array(length).fill(1)),
  };
}

/** Filling the low halves of the 64-bit numbers spares making a BigInt of each. */
function widened(values: Uint32Array): BigInt64Array {
  const wide = new BigInt64Array(values.length);
  const halves = new Uint32Array(wide.buffer);
  for (let at = 0; at < values.length; at++) halves[2 * at] = values[at] as number;
  return wide;
}

function shape(sizes: number[]): Buffer {
  return encodeTensor(BigInt64Array.from(sizes, BigInt));
}
