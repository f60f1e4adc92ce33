import { dataPath } from "../../../support/data.js";

export interface Track {
  id: string;
  path: string;
  notes?: string;
  contours?: string;
}

const audio = (path: string) => dataPath("audio", path);
const BERG = audio("maestro/2018/MIDI-Unprocessed_Chamber3_MID--AUDIO_10_R3_2018_wav--1");
const SOLO = audio("guitarset/annotation/03_BN3-119-G_solo.jams");
const STEM = audio("slakh/Track00001/MIDI/S00.mid");
const BAND = audio("slakh/Track00001/all_src.mid");
const SINGING = audio("vocadito/Audio/vocadito_1.wav");

/** basic-pitch's own readings. */
export const RECORDING_SETTINGS = { noteColumns: "start,hz,duration", sustainPedal: "ignore" } as const;

/** Most of the public audio is cut to two seconds, so longer annotations are also laid over the one whole recording. */
export const RECORDINGS: Track[] = [
  {
    id: "vocadito",
    path: SINGING,
    notes: audio("vocadito/Annotations/Notes/vocadito_1_notesA1.csv"),
    contours: audio("vocadito/Annotations/F0/vocadito_1_f0.csv"),
  },
  { id: "guitarset", path: audio("guitarset/audio_mono-mic/03_BN3-119-G_solo_mic.wav"), notes: SOLO },
  {
    id: "six-channels",
    path: audio("guitarset/audio_hex-pickup_debleeded/03_BN3-119-G_solo_hex_cln.wav"),
    notes: SOLO,
  },
  { id: "maestro", path: `${BERG}.wav`, notes: `${BERG}.midi` },
  { id: "slakh", path: audio("slakh/Track00001/stems/S00.flac"), notes: STEM, contours: STEM },
  { id: "guitarset-long", path: SINGING, notes: audio("guitarset/annotation/00_BN1-147-Gb_comp.jams") },
  { id: "maestro-long", path: SINGING, notes: `${BERG}.midi` },
  { id: "slakh-long", path: SINGING, notes: STEM, contours: STEM },
  { id: "slakh-band", path: SINGING, notes: BAND },
];
