import type { Row, RowContext } from "../../../../functions/split/encoders/encoder.js";
import { type TranscriptionSettings, transcriptionEncoder } from "../../../../functions/split/transcription/index.js";
import { readLabels } from "../../../../functions/split/transcription/labels/index.js";
import { decodeTensor, encodeExample } from "../../../../shared/tfrecord/index.js";
import { MemoryObjects } from "../../../simulation/memory-objects.js";
import { chunk, formatChunk, riff } from "./wav.js";

export type Files = Partial<Record<"path" | "notes" | "contours", string | Uint8Array>>;

export const silence = (seconds: number) =>
  riff([formatChunk(1), chunk("data", Buffer.alloc(2 * Math.round(seconds * 22_050)))]);

const SILENCE = silence(3);

async function rowOf(files: Files, piece = 65_536) {
  const objects = new MemoryObjects();
  const row: Row = { id: "t", path: "", notes: "", contours: "", label: "", group: "", split: "train", columns: {} };
  for (const [column, content] of Object.entries(files)) {
    row[column as keyof Files] = `/${column}`;
    await objects.write(`/${column}`, content);
  }
  const counts: Record<string, number> = {};
  const context: RowContext = {
    objects,
    read: (column) => objects.read(row[column]),
    size: (column) => Buffer.byteLength(files[column] ?? ""),
    async *stream(column) {
      const bytes = await objects.read(row[column]);
      const room = Buffer.alloc(Math.min(piece, bytes.length));
      for (let at = 0; at < bytes.length; at += piece) yield room.subarray(0, bytes.copy(room, 0, at));
    },
    count: (kind, amount = 1) => {
      counts[kind] = (counts[kind] ?? 0) + amount;
    },
  };
  return { row, context, counts };
}

export async function labelsOf(files: Files) {
  const { row, context } = await rowOf(files);
  return readLabels(row, context, { pedal: true });
}

/** Encodes one row, whose audio is three seconds of silence unless given. Audio streams in pieces of `piece` bytes. */
export async function encode(given: Files, settings: TranscriptionSettings = {}, piece?: number) {
  const { row, context, counts } = await rowOf({ path: SILENCE, ...given }, piece);
  const features = (await transcriptionEncoder(settings).encode(row, context)) as Record<string, Buffer | string>;
  const tensor = (name: string) => decodeTensor(features[name] as Buffer);
  const numbers = (name: string) => Array.from<number | bigint, number>(tensor(name).values, Number);
  const cells = (name: string) =>
    numbers(`${name}_indices`).flatMap((frame, at, all) => (at % 2 ? [] : [[frame, all[at + 1]] as Cell]));
  const wav = features.audio_wav as Buffer;
  return {
    features,
    counts,
    wav,
    tensor,
    numbers,
    cells,
    runs: (name: string) => runsOf(cells(name)),
    samples: () => Array.from({ length: (wav.length - 44) / 2 }, (_, n) => wav.readInt16LE(44 + 2 * n)),
    record: () =>
      encodeExample(Object.fromEntries(Object.entries(features).map(([name, one]) => [name, { bytes: [one] }]))),
  };
}

type Cell = [frame: number, bin: number];

/** Cells that follow on in one bin, as [first frame, last frame, bin]. */
function runsOf(cells: Cell[]) {
  const runs: Array<[number, number, number]> = [];
  for (const [frame, bin] of cells) {
    const last = runs.at(-1);
    if (last?.[2] === bin && last[1] === frame - 1) last[1] = frame;
    else runs.push([frame, frame, bin]);
  }
  return runs;
}

/** Why the row is left out, as "reason: detail". */
export function refusal(files: Files, settings: TranscriptionSettings = {}) {
  return encode(files, settings).then(
    () => "not refused",
    (error) => `${error.reason ?? error.code}${error.intended ? " (intended)" : ""}: ${error.message}`,
  );
}
