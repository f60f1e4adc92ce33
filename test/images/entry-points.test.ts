import { describe, expect, it } from "vitest";
import { onDrop } from "../../functions/images/inbox.js";
import { isTakenAsFixed } from "../../functions/images/sources/addresses.js";
import type { Settings } from "../../shared/settings/index.js";
import { requestWith } from "./support.js";

describe("a file dropped in the inbox", () => {
  it.each(["fox/a.jpg", "train/fox/no-extension", "datapackage.json", "media.csv", "media.csv.gz"])(
    "%s starts a run on the folder once uploads stop",
    (path) => {
      expect(onDrop(path)).toEqual({ source: "", whenQuiet: true });
    },
  );

  it.each(["labels.csv", "Survey.XLSX", "wcs.json.zip", "rows.jsonl.gz"])("%s starts a run on itself", (path) => {
    expect(onDrop(path)).toMatchObject({ source: path, whenQuiet: false });
  });

  it.each(["fox/notes.txt", "notes.txt", "README.md", "LICENSE.txt"])("%s is ignored", (path) => {
    expect(onDrop(path)).toHaveProperty("ignore");
  });

  it("is rejected when it is a photo with no label's folder", () => {
    expect(onDrop("a.jpg")).toMatchObject({ reject: { code: "not-a-catalog" } });
  });
});

describe("the original's flags", () => {
  const original = { source: null, out: null, cloud_storage_path: "gs://b/out", bigquery_dataset: "wild" };

  it("name the same table and folder", () => {
    expect(requestWith({ ...original, project: "p" })).toMatchObject({
      source: "bq://p.wild.wildlife_images_metadata",
      out: "gs://b/out",
    });
    expect(requestWith({ ...original, project: "p", bigquery_dataset: "q:wild", bigquery_table: "t" }).source).toBe(
      "bq://q.wild.t",
    );
  });

  it("stop at the CSV when the name prefix is empty", () => {
    expect(requestWith({ ...original, "ai-platform-name-prefix": "" }).trainer).toBe("none");
  });

  it.each([
    [{ cloudStoragePath: "gs://b" }, "mean the same"],
    [{ bigqueryDataset: "wild" }, "both given"],
    [{ bigqueryTable: "t" }, "needs its dataset"],
  ])("are refused in %j", (options, cause) => {
    expect(() => requestWith(options)).toThrow(cause);
  });
});

it("does not look up the files under a public bucket, of which a catalog may name a million", () => {
  const stack = { publicBuckets: ["open-data"] };
  const settings = { state: "", scratch: "", workers: 1, stack } as Settings;

  expect(["gs://open-data/frames", "gs://own/frames"].map((base) => isTakenAsFixed(base, settings))).toEqual([
    true,
    false,
  ]);
});
