/** GuitarSet: annotation/ID.jams and audio_mono-mic/ID_mic.wav, where an id is like 03_BN3-119-G_solo. */
import { InputError } from "../../../shared/errors/index.js";
import { baseName, join } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import type { Excluded, SourceRow } from "../encoders/encoder.js";
import { filesUnder, notThisDataset, sourceRow } from "./folder.js";

const FILE = /^(\d\d_[^_]+_(?:comp|solo))(?:(\.jams)|_mic\.(?:wav|flac))$/;
const STYLES: Record<string, string> = { BN: "Bossa Nova", SS: "Singer-Songwriter" };

/** It has no official split. Each piece was played twelve times, and those takes are kept together. */
export async function* guitarsetRows(folder: string, objects: ObjectReader): AsyncGenerator<SourceRow | Excluded> {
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

  for (const [id, path] of recordings) {
    const piece = id.split("_")[1] ?? "";
    const style = piece.replace(/\d.*/, "");
    const notes = annotations.get(id) ?? join(folder, "annotation", `${id}.jams`);
    yield sourceRow({ id, path, notes, group: piece, label: STYLES[style] ?? style });
  }
  for (const [id, uri] of annotations) {
    if (!recordings.has(id)) yield { id, reason: "no-audio", detail: `There is ${uri}, but no ${id}_mic.wav` };
  }
}
