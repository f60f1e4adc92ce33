import pMap from "p-map";
import type { Demo } from "../../shared/define/pipeline.js";
import { join } from "../../shared/locations/index.js";
import type { Objects } from "../../shared/ports/objects.js";

const PERFORMERS = ["alto", "banjo", "cello", "dobro", "harp", "koto", "lute", "oud", "sitar", "zither"];
const STYLES = ["folk", "jazz", "rock"];
const SIZES = { usual: { performers: 10, takes: 4, seconds: 6 }, tiny: { performers: 3, takes: 2, seconds: 2 } };

/** Generates recordings with their notes, and a manifest with the flaws of a real one. */
export async function demo(objects: Objects, folder: string, size?: "tiny"): Promise<Demo> {
  const { demoTrack } = await import("./transcription/demo.js");
  const { performers, takes, seconds } = SIZES[size ?? "usual"];
  const [tracks, destination] = [join(folder, "tracks"), join(folder, "records")];
  const manifest = join(tracks, "manifest.csv");
  const lines = ["id,path,notes,label,group"];
  const files = new Map<string, string | Uint8Array>();

  for (let number = 0; number < performers * takes + 2; number++) {
    const performer = PERFORMERS[number % performers];
    const id = `${performer}-${Math.floor(number / performers) + 1}`;
    const { wav, notesCsv } = demoTrack(number, seconds);
    lines.push(`${id},audio/${id}.wav,notes/${id}.csv,${STYLES[number % STYLES.length]},${performer}`);
    files.set(join(tracks, "notes", `${id}.csv`), notesCsv);
    // Of the last two, one is an error page, and the other was never copied.
    const extra = number - performers * takes;
    if (extra < 1) files.set(join(tracks, "audio", `${id}.wav`), extra < 0 ? wav : "<html>404 Not Found</html>");
  }
  files.set(manifest, `${lines.join("\n")}\n`);
  // A file that is there already is left alone, so that a second demo finds its input unchanged.
  await pMap(files, async ([uri, content]) => (await objects.stat(uri)) ?? objects.write(uri, content), {
    concurrency: 4,
  });
  return {
    request: { pipeline: "split", manifest, destination, encoder: "transcription", exactShares: true },
    next: { title: "Looking inside the test split", command: ["inspect", join(destination, "test")] },
  };
}
