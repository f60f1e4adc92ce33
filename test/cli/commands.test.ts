import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { ImagePrediction, RunSummary } from "../../local/index.js";
import { network, vector } from "../images/model/networks.js";
import { images, numbered, photo, photos, sizes } from "../images/runs/support.js";
import { tempFolder, writeFiles } from "../support/folders.js";
import { type Exit, readCsv, trainyard } from "./trainyard.js";

const REQUEST =
  "pipeline: images\nsource: photos\nout: ../out\nbackbone: colours.onnx\nmin_images_per_class: 5\nmax-images-per-class: 20\nmin-accuracy: 0.9\n";

describe("a model trained from a request file", () => {
  let folder: string;
  let training: Exit;
  const inFolder = (args: string, env = {}) => trainyard(folder, args.split(" "), env);

  beforeAll(async () => {
    folder = realpathSync(mkdtempSync(join(tmpdir(), "trainyard-test-")));
    writeFiles(folder, {
      ...(await photos(
        ["red bug", "blue bug"].flatMap((label) => numbered(30, (n) => `survey/photos/${label}/${n}.jpg`)),
      )),
      "survey/colours.onnx": await network(vector),
      "survey/request.yaml": REQUEST,
      "card/DCIM/100/a.JPG": await photo("a", "red"),
      "card/DCIM/100/b.jpg": (await photo("b")).subarray(0, 900),
      "card/DCIM/101/c.jpg": await photo("c", "blue"),
      "card/DCIM/101/grey.jpg": await photo("grey"),
      "card/DCIM/101/._c.jpg": "clutter",
      "card/DCIM/101/clip.avi": "a film",
    });
    training = await inFolder("run survey/request.yaml");
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  it("is summed up on standard output, with progress on standard error", () => {
    expect(training.status, training.stderr).toBe(0);
    expect(training.stdout).toMatch(/^red bug +30 +16 +2 +2 +10 +100% +100%$/m);
    expect(training.stdout).toContain("Accuracy 100.0% on 24 held-out images (95% interval: 86.2% to 100.0%).");
    expect(training.stdout).toMatch(/^model +out\/models\/v1\/model.onnx$/m);
    expect(training.stderr).toMatch(/^Reading the catalog: 60 rows in .*\nFetching images: 40 images in /m);
  });

  it("is listed by runs, and shown by the start of its id", async () => {
    const runs: RunSummary[] = JSON.parse((await inFolder("runs --json")).stdout);
    const id = /^Run (\w+)/.exec(training.stderr)?.[1] ?? "";
    expect(runs.at(-1)).toMatchObject({ run: id, status: "succeeded", destination: join(folder, "out") });
    expect((await inFolder(`runs ${id.slice(0, 6)}`)).stdout).toContain(training.stdout);
  });

  it("classifies a memory card into a CSV file, past a bad file, marking what is uncertain", async () => {
    const { status, stdout, stderr } = await inFolder("predict out card --csv card.csv --min-confidence 0.9");
    expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
    expect(stderr).toContain("Classified 3 images; 1 is uncertain; 1 file could not be read.");
    expect(readCsv(folder, "card.csv")).toMatchObject([
      { image: "card/DCIM/100/a.JPG", label: "red bug", second_label: "blue bug", status: "ok" },
      { image: "card/DCIM/100/b.jpg", label: "", status: "error", error: expect.stringMatching(/\w/) },
      { image: "card/DCIM/101/c.jpg", label: "blue bug", status: "ok" },
      { image: "card/DCIM/101/grey.jpg", status: "uncertain" },
    ]);
  });

  it.each([
    ["predict card/DCIM/100/a.JPG card", "is not an ONNX model"],
    ["predict out nowhere", "nowhere does not exist"],
    ["predict out card/DCIM/100/b.jpg", "Error: card/DCIM/100/b.jpg: "],
    ["predict out card --min-confidence 80", "give 0.8"],
    ["predict out --csv card/DCIM/100/a.JPG card", "would replace card/DCIM/100/a.JPG"],
  ])("%s exits 2", async (args, cause) => {
    expect(await inFolder(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  });

  it("stays current when a later one fails both gates, which exits 3, here on onnxruntime-web", async () => {
    const web = { TRAINYARD_ONNX_RUNTIME: "web" };
    for (const label of ["red bug", "blue bug"]) {
      for (let n = 0; n < 40; n++) writeFiles(folder, { [`noise/${label}/${n}.jpg`]: await photo(`${label} ${n}`) });
    }
    const args = ["noise", "--out=out", "--backbone=survey/colours.onnx", "--min_accuracy=0.9", ...sizes(5, 20)];
    const { status, metrics } = await images(folder, args, web);
    expect(status).toBe("refused");
    expect(metrics.gates).toMatchObject([
      { name: "min-accuracy", passed: false },
      { name: "no-worse-than-current", passed: false },
    ]);
    expect(existsSync(join(folder, "out/models/v2/model.onnx"))).toBe(true);
    expect(readFileSync(join(folder, "out/report.html"), "utf8")).toContain("Model v2 was refused");

    const results: ImagePrediction[] = JSON.parse(
      (await inFolder("predict out card/DCIM/101/c.jpg --json --top 1", web)).stdout,
    );
    expect(results).toEqual([
      { image: "card/DCIM/101/c.jpg", predictions: [{ label: "blue bug", confidence: expect.closeTo(1, 1) }] },
    ]);
  });

  it("is listed by models beside the refused one, which only --force promotes, and which a rollback undoes", async () => {
    expect((await inFolder("models out")).stdout).toMatch(
      /\nv2 +refused .* accuracy \d+\.\d% +min-accuracy, no-worse-than-current\nv1 +current /,
    );
    expect(await inFolder("models promote out v2")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Add --force"),
    });
    expect((await inFolder("models promote out v2 --force")).stdout).toContain("v2 is now current, in place of v1.");
    expect(JSON.parse((await inFolder("models rollback out --json")).stdout)).toEqual({
      current: "v1",
      previous: "v2",
    });
  });
});

it("runs the demo, which ends by classifying beetles that the model has not seen", async () => {
  const { status, stdout } = await trainyard(tempFolder(), ["demo"]);
  expect(status).toBe(0);
  for (const kind of ["Ladybird", "Potato beetle", "Rose chafer", "Tiger beetle"]) {
    expect(stdout).toContain(`unseen/${kind.toLowerCase().replace(" ", "-")}.jpg: ${kind} `);
  }
});

it("prints a failure as the usual object with --json", async () => {
  const { status, stdout } = await trainyard(tempFolder(), ["run", "missing.yaml", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ run: null, status: "failed", error: { code: "request-not-found" } });
  expect(status).toBe(2);
});

it("gives help with the options under headings, their defaults, and examples", async () => {
  const { status, stdout } = await trainyard(tempFolder(), ["images", "--help"]);
  expect(stdout).toMatch(
    /\nOptions:\n.*--min-images-per-class <N>[^-]*\(default:\s+50\).*\nFetching:\n +--max-side.*\nExamples:\n +trainyard images /s,
  );
  expect(status).toBe(0);
});

it("prints the usual JSON object for an unknown flag too", async () => {
  const { status, stdout } = await trainyard(tempFolder(), ["images", "photos", "--colour", "--json"]);

  expect(JSON.parse(stdout)).toMatchObject({ status: "failed", error: { message: "unknown option '--colour'" } });
  expect(status).toBe(2);
});

it("keeps a demo out of a folder that has the user's own files, but repeats it in its own", async () => {
  const folder = tempFolder({ "photos/Ladybird/IMG_0002.jpg": "mine" });
  const demo = (out: string) => trainyard(folder, ["demo", "shuffle", "--tiny", "--out", out, "--workers", "0"]);

  expect(await demo(".")).toMatchObject({ status: 2, stderr: expect.stringContaining("files that no demo wrote") });
  expect(readdirSync(folder)).toEqual(["photos"]);
  // No workers is refused once the data is there, which saves two runs.
  for (const _ of [1, 2]) expect((await demo("new")).stderr).toContain("Generated sample data in new");
});

it.each([
  ["models promot out v1", "one of: list, promote, rollback"],
  ["doctor --trigger-seconds soon", "--trigger-seconds must be a number"],
])("%s exits 2", async (args, cause) => {
  expect(await trainyard(tempFolder(), args.split(" "))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});
