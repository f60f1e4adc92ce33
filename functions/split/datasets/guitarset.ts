/** GuitarSet: annotation/ID.jams and audio_mono-mic/ID_mic.wav, where an id is like 03_BN3-119-G_solo. */
import { InputError } from "../../../shared/errors/index.js";
import { baseName, join } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import type { SourceRow } from "../encoders/encoder.js";
import { filesUnder, notThisDataset, sourceRow } from "./folder.js";

const FILE = /^(\d\d_[^_]+_(?:comp|solo))(?:(\.jams)|_mic\.(?:wav|flac))$/;
const STYLES: Record<string, string> = { BN: "Bossa Nova", SS: "Singer-Songwriter" };

/** It has no official split. Each piece was played twelve times, and those takes are kept together. */
export async function* guitarsetRows(folder: string, objects: ObjectReader): AsyncGenerator<SourceRow> {
  const [annotations, recordings] = [new Map<string, string>(), new Map<string, string>()];
  for await (const uri of filesUnder(folder, objects)) {
    const [, id, jams] = FILE.exec(baseName(uri)) ?? [];
    if (id === undefined) continue;
    const found = jams ? annotations : recordings;
    if (found.has(id)) {
      throw new InputError("repeated-id", `${folder} has ${id} twice: ${found.get(id)} and ${uri}`, {
        fix: "Give a folder that holds one copy of GuitarSet.",
      });
    }
    found.set(id, uri);
  }
  if (annotations.size === 0)
    throw notThisDataset(folder, "GuitarSet", "annotations, such as annotation/00_BN1-129-Eb_comp.jams");
  if (recordings.size === 0)
    throw notThisDataset(folder, "GuitarSet", "microphone recordings, which audio_mono-mic.zip holds");

  // Every take has both files, so one that lacks either is lost, and is listed with the file that it should have.
  for (const id of new Set([...recordings.keys(), ...annotations.keys()])) {
    const piece = id.split("_")[1] ?? "";
    const style = piece.replace(/\d.*/, "");
    const path = recordings.get(id) ?? join(folder, "audio_mono-mic", `${id}_mic.wav`);
    const notes = annotations.get(id) ?? join(folder, "annotation", `${id}.jams`);
    yield sourceRow({ id, path, notes, group: piece, label: STYLES[style] ?? style });
  }
}
