/** The most that a run takes of each input that could otherwise grow without end. */

/** A file that is read whole is held twice while it becomes a record. */
export const MAX_FILE_BYTES = 1e9;
/** Protocol buffers end at 2 GiB. */
export const MAX_RECORD_BYTES = 2e9;
export const MAX_FEATURES = 100_000;
export const MAX_CLASSES = 100_000;
/** The groups, and rows without one, that --exact-shares deals. */
export const MAX_EXACT_UNITS = 200_000;
/** A published dataset's JSON or YAML. MAESTRO's takes 0.5 MB, and a Slakh song's 5 kB. */
export const MAX_METADATA_BYTES = 5e6;

/** Unless --max-duration is given. A record is held whole, and an hour's audio makes one of 160 MB. */
export const DEFAULT_TRACK_SECONDS = 3600;
export const MAX_TRACK_SECONDS = 14_400;
export const MIN_SAMPLE_RATE = 1000;
export const MAX_SAMPLE_RATE = 1_000_000;
/** A WAV file's chunks, or a FLAC file's metadata blocks, before its audio. */
export const MAX_HEADER_BLOCKS = 1000;

/** An hour of piano takes about 0.5 MB. */
export const MAX_MIDI_BYTES = 4e6;
/** Any other file of notes or contours, and its text once unpacked. */
export const MAX_ANNOTATION_BYTES = 64e6;
/** Three hours of f0, at 172 samples a second. In JAMS it counts lists and objects. */
export const MAX_ANNOTATION_ROWS = 2_000_000;
/** In a track's notes, and again in its contours: 32 voices that sound for an hour. */
export const MAX_CELLS = 10_000_000;
/** Different pitches in one frame of the contours. */
export const MAX_VOICES = 500;
