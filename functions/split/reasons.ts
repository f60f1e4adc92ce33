import { REJECTIONS } from "../../shared/pictures/rejection.js";

const WORDS: Record<string, string> = {
  ...REJECTIONS,
  missing: "a file is not there",
  "missing-id": "the row has no id",
  unreadable: "a file may not be read",
  "unknown-split": "the given split is none of the three",
  "too-large": "a file or the record is too large",
  undecodable: "a file cannot be decoded",
  invalid: "a value is not valid",
  "encoder-error": "the encoder threw an error",
  "too-long": "the track is too long",
  "no-such-channel": "the audio has no such channel",
  "unclear-columns": "it is not clear what the columns of the notes or contours hold",
  "no-notes": "the track has no notes",
  omitted: "the dataset omits the song",
  drums: "the stem is drums",
  "no-audio": "the stem has no audio",
  "no-midi": "the stem has no MIDI file",
  "no-metadata": "the stem has no metadata",
};

/** Why rows were left out, in words. */
export function describeReason(reason: string): string {
  return WORDS[reason] ?? reason;
}
