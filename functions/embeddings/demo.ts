import type { Demo } from "../../shared/define/pipeline.js";
import { join } from "../../shared/locations/index.js";
import type { Objects } from "../../shared/ports/objects.js";
import { seededRandom } from "./maths/random.js";

const STYLES = [
  "Blues",
  "Waltz",
  "Tango",
  "Shanty",
  "Lullaby",
  "March",
  "Polka",
  "Samba",
  "Hymn",
  "Reel",
  "Rag",
  "Jig",
];
const PLACES = ["Harbour", "Midnight", "Orchard", "Winter", "Railway", "Lantern", "River", "Market", "Desert", "Attic"];
const MOODS = ["Slow", "Little", "Old", "Last", "Crooked", "Golden"];
const SIZES = { usual: { playlists: 6000, styles: 12, songs: 60 }, tiny: { playlists: 300, styles: 4, songs: 12 } };

const songId = (style: number, song: number): string => String(style * 100 + song).padStart(5, "0");

/** Generates playlists that mostly keep to one style, in which some songs are far more popular than others. */
export async function demo(objects: Objects, folder: string, size?: "tiny"): Promise<Demo> {
  const [source, itemNames, out] = [join(folder, "playlists.csv"), join(folder, "songs.csv"), join(folder, "results")];
  const { playlists, styles, songs } = SIZES[size ?? "usual"];
  const random = seededRandom(0, "demo");
  const below = (limit: number, skew = 1): number => Math.floor(random() ** skew * limit);

  const rows = ["playlist_id,song_id"];
  for (let playlist = 1; playlist <= playlists; playlist++) {
    const style = below(styles);
    for (let left = 1 + below(songs / 2, 2); left > 0; left--) {
      rows.push(`${playlist},${songId(random() < 0.85 ? style : below(styles), below(songs, 2))}`);
    }
  }
  const titles = STYLES.slice(0, styles).flatMap((name, style) =>
    Array.from({ length: songs }, (_, song) => {
      const mood = MOODS[Math.floor(song / PLACES.length)];
      return `${songId(style, song)},${mood} ${PLACES[(song + style) % PLACES.length]} ${name}`;
    }),
  );
  // A file that is there already is left alone, so that a second demo finds its input unchanged.
  for (const [uri, lines] of [
    [source, rows],
    [itemNames, ["song_id,title", ...titles]],
  ] as const) {
    if (!(await objects.stat(uri))) await objects.write(uri, `${lines.join("\n")}\n`);
  }
  return {
    request: {
      pipeline: "embeddings",
      source,
      itemNames,
      out,
      dimensions: styles,
      ...(size && { minItemFrequency: 2 }),
    },
    next: { title: "Finding songs like two tangos", command: ["match", out, songId(2, 0), songId(2, 1)] },
  };
}
