/** Slakh2100 and BabySlakh: [SPLIT/]TrackN/ holds metadata.yaml, stems/SN.flac or .wav, and MIDI/SN.mid. */
import { pMapIterable } from "p-map";
import { baseName, join, parent, within } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { isRecord } from "../../../shared/tables/index.js";
import type { Excluded, SourceRow } from "../encoders/encoder.js";
import { filesUnder, notThisDataset, readMetadata, sourceRow, textOf } from "./folder.js";

const FILE = /^(.*\/Track\d+)\/(?:metadata\.yaml|stems\/(S\d+)\.(?:flac|wav)|MIDI\/(S\d+)\.mid)$/;
const SPLIT_FOLDERS = ["train", "validation", "test", "omitted"];
const READS_AT_ONCE = 16;

interface Song {
  folder: string;
  /** Empty in BabySlakh, which has no splits. */
  split: string;
  hasMetadata: boolean;
  /** Locations, by stem. */
  audio: Map<string, string>;
  midi: Map<string, string>;
}

/** A track is one instrument's stem, as in basic-pitch. Mixes are not used. */
export async function* slakhRows(folder: string, objects: ObjectReader): AsyncGenerator<SourceRow | Excluded> {
  const songs = await findSongs(folder, objects);
  if (!songs.some((song) => song.hasMetadata))
    throw notThisDataset(folder, "Slakh", "songs, such as Track00001/metadata.yaml");
  const read = async (song: Song): Promise<Array<SourceRow | Excluded>> =>
    stemsOf(song, await metadataOf(song, objects));
  for await (const rows of pMapIterable(songs, read, { concurrency: READS_AT_ONCE })) yield* rows;
}

async function findSongs(root: string, objects: ObjectReader): Promise<Song[]> {
  const songs = new Map<string, Song>();
  for await (const uri of filesUnder(root, objects)) {
    const [, folder, audio, midi] = FILE.exec(uri) ?? [];
    if (folder === undefined) continue;
    // Folders above the one given are the user's own, whatever they are called.
    const above = within(root, folder) === undefined ? "" : baseName(parent(folder));
    const split = SPLIT_FOLDERS.includes(above) ? above : "";
    const song = songs.get(folder) ?? { folder, split, hasMetadata: false, audio: new Map(), midi: new Map() };
    songs.set(folder, song);
    if (audio) song.audio.set(audio, uri);
    else if (midi) song.midi.set(midi, uri);
    else song.hasMetadata = true;
  }
  return [...songs.values()];
}

/** Empty if it is not there or cannot be parsed. */
async function metadataOf(song: Song, objects: ObjectReader): Promise<Record<string, unknown>> {
  const text = song.hasMetadata ? await readMetadata(join(song.folder, "metadata.yaml"), objects) : "";
  const { parse } = await import("yaml");
  try {
    // Checking that keys are unique takes time as the square of their number, and nested keys take far longer.
    const metadata: unknown = parse(text, { logLevel: "error", uniqueKeys: false, stringKeys: true });
    return isRecord(metadata) ? metadata : {};
  } catch {
    return {};
  }
}

function stemsOf(song: Song, metadata: Record<string, unknown>): Array<SourceRow | Excluded> {
  const { folder, split } = song;
  const described = isRecord(metadata.stems) ? metadata.stems : {};
  // Some songs were rendered more than once, and share the id of the MIDI file that they came from.
  const group = typeof metadata.UUID === "string" ? metadata.UUID : baseName(folder);
  return [...new Set([...Object.keys(described), ...song.audio.keys(), ...song.midi.keys()])].map((stem) => {
    const id = `${baseName(folder)}-${stem}`;
    const [about, path, notes] = [described[stem], song.audio.get(stem), song.midi.get(stem)];
    if (split === "omitted") return { id, reason: "omitted", detail: "Slakh omits this song, as a copy of another" };
    if (!isRecord(about))
      return { id, reason: "no-metadata", detail: `${folder} has no readable metadata.yaml that describes ${stem}` };
    if (about.is_drum === true) return { id, reason: "drums", detail: "Drums have no pitch" };
    if (path === undefined) return { id, reason: "no-audio", detail: `${folder} has no stems/${stem}.flac or .wav` };
    if (notes === undefined) return { id, reason: "no-midi", detail: `${folder} has no MIDI/${stem}.mid` };
    return sourceRow({ id, path, notes, contours: notes, split, group, label: textOf(about.inst_class) });
  });
}
