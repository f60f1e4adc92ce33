/** MAESTRO, versions 1 to 3: maestro-vN.0.0.csv or .json lists each performance's files and its split. */
import { InputError, messageOf } from "../../../shared/errors/index.js";
import { baseName, join, parent } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { isRecord, openTable, parseJson, type WantedColumns } from "../../../shared/tables/index.js";
import { compareText } from "../../../shared/text/index.js";
import type { Excluded, SourceRow } from "../encoders/encoder.js";
import { filesUnder, notThisDataset, readMetadata, sourceRow, textOf } from "./folder.js";

/** basic-pitch leaves out performances of this length or longer. */
export const MAESTRO_LIMIT_SECONDS = 900;

const METADATA = /^maestro-v[\d.]+\.(csv|json)$/;
const COLUMNS = {
  midi: { names: ["midi_filename"], required: true, verbatim: true },
  audio: { names: ["audio_filename"], required: true, verbatim: true },
  split: { names: ["split"], required: true },
  composer: { names: ["canonical_composer"] },
  title: { names: ["canonical_title"] },
  duration: { names: ["duration"] },
} satisfies WantedColumns<string>;

type Entry = Record<keyof typeof COLUMNS, string>;

export async function* maestroRows(
  folder: string,
  objects: ObjectReader,
  { maxDuration = MAESTRO_LIMIT_SECONDS }: { maxDuration?: number | undefined } = {},
): AsyncGenerator<SourceRow | Excluded> {
  const metadata = await findMetadata(folder, objects);
  const entries = metadata.endsWith(".csv") ? csvEntries(metadata, objects) : await jsonEntries(metadata, objects);
  for await (const { midi, audio, split, composer, title, duration } of entries) {
    const id = midi.replace(/\.midi?$/, "");
    if (Number(duration) >= maxDuration) {
      yield {
        id,
        reason: "too-long",
        detail: `It lasts ${Math.floor(Number(duration))} s, and --max-duration is ${maxDuration}`,
      };
      continue;
    }
    const [path, notes] = [join(parent(metadata), audio), join(parent(metadata), midi)];
    yield sourceRow({ id, path, notes, split, label: composer, group: title && `${composer}: ${title}` });
  }
}

async function findMetadata(folder: string, objects: ObjectReader): Promise<string> {
  const found: string[] = [];
  for await (const uri of filesUnder(folder, objects)) if (METADATA.test(baseName(uri))) found.push(uri);
  const [first, ...others] = found.sort(compareText);
  if (first === undefined)
    throw notThisDataset(folder, "MAESTRO", "maestro-v2.0.0.csv or .json, of that or another version");
  const rival = others.find((uri) => uri !== first.replace(/csv$/, "json"));
  if (rival === undefined) return first;
  throw new InputError("several-datasets", `${folder} holds more than one MAESTRO: ${first} and ${rival}`, {
    fix: "Versions differ in their splits, so give a folder that holds just one.",
  });
}

async function* csvEntries(uri: string, objects: ObjectReader): AsyncGenerator<Entry> {
  for await (const rows of (await openTable(objects, uri, { columns: COLUMNS })).batches())
    yield* rows.map(({ cells }) => cells);
}

/** Version 3 has an object for each column, and earlier versions one for each performance. */
async function jsonEntries(uri: string, objects: ObjectReader): Promise<Entry[]> {
  const damaged = (problem: string): InputError =>
    new InputError("bad-metadata", `${uri} is not MAESTRO's metadata: ${problem}`, { fix: "Download it again." });
  const text = (await readMetadata(uri, objects)).trim();
  let json: unknown;
  try {
    json = parseJson(text);
  } catch (error) {
    throw damaged(messageOf(error));
  }
  const field = (from: unknown, name: string): unknown => (isRecord(from) ? from[name] : undefined);
  const readers = Array.isArray(json)
    ? json.map((entry) => (name: string) => field(entry, name))
    : Object.keys(field(json, "midi_filename") ?? {}).map((key) => (name: string) => field(field(json, name), key));
  const entries = readers.map((read) => {
    const cells = Object.entries(COLUMNS).map(([key, { names }]) => [key, textOf(read(names[0] ?? ""))]);
    return Object.fromEntries(cells) as Entry;
  });
  if (entries.length > 0 && entries.every(({ midi, audio, split }) => midi && audio && split)) return entries;
  throw damaged("it must give each performance's midi_filename, audio_filename and split");
}
