import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { SPLITS } from "../../shared/splits/index.js";
import { entries, SEED, sample, soundImages } from "./bigquery-catalog.js";
import { bigQuery, duckDb } from "./bigquery-support.js";

/** Each class by the hash of the seed and the id, with given splits dealt eight, one and one. */
function plainRanking(withSplits: boolean) {
  const hash = (id: string) => createHash("sha256").update(`${SEED}:${id}`).digest();
  const byHash = soundImages(withSplits).sort((a, b) => Buffer.compare(hash(a.id), hash(b.id)));
  const ranked = [0, 1, 2].flatMap((index) =>
    [0, 1, 2, null]
      .flatMap((given) =>
        byHash
          .filter((one) => one.class === index && one.given === given)
          .map((one, place) => ({ one, turn: place * (given ? 8 : 1) })),
      )
      .sort((a, b) => a.turn - b.turn)
      .map(({ one }, place) => {
        const given = SPLITS[one.given ?? -1] ?? null;
        return { ...one, file: one.id, given, draw: place + 1 };
      }),
  );
  return ranked.sort((a, b) => a.draw - b.draw || a.class - b.class);
}

describe("the images queries", () => {
  it.each([false, true])(
    "pick the same rows on DuckDB, on BigQuery and in plain code (given splits: %s)",
    async (splits) => {
      const { warehouse } = await bigQuery();
      const [local, cloud] = await Promise.all([sample(duckDb(), entries(splits)), sample(warehouse, entries(splits))]);
      expect(cloud).toEqual(local);

      const ranking = plainRanking(splits);
      expect(local.ranked).toEqual(ranking);
      expect(local.firstFive).toEqual(ranking.filter((one) => one.class !== 1 && one.draw <= 5));
      expect(local.ofNoClass).toEqual([]);
      expect(local.rejected.map((row) => [row.reason, row.id, row.class, row.rival])).toEqual([
        ["conflicting-labels", "both.jpg", 0, 2],
        ["conflicting-labels", "both.jpg", 2, 0],
        ["junk-label", "junk.jpg", 3, null],
        ["marked-corrupt", "bad.jpg", 1, null],
        ["no-label", "bare.jpg", null, null],
        ["no-label", "unlabelled.jpg", null, null],
        ["repeated-row", "a/329.jpg", 0, 0],
        ["repeated-row", "a/329.jpg", 0, 0],
        ["shared-id", "twin-2.jpg", 0, null],
        ["shared-id", "twin.jpg", 0, null],
        ["unknown-category", "stray.jpg", null, null],
        ["unknown-image", "image ghost", 0, null],
      ]);
      expect(local.firstUnlabelled.map(({ id }) => id)).toEqual(["bare.jpg"]);
      expect(local.tallies.reduce((total, tally) => total + tally.total, 0)).toBe(330 + 12);
    },
  );
});
