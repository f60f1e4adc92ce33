import { describe, expect, test } from "vitest";
import { pipelines } from "../../functions/index.js";
import { announceFailure } from "../../functions/runs/announcements.js";
import { workflowArgument } from "../../functions/runs/start-run.js";
import { confinedObjects } from "../../shared/gcp/confined-objects.js";
import { siteOfStack } from "../../shared/settings/site.js";
import { STACK, triggerWorld } from "./support.js";

const argumentOf = (options: object) =>
  workflowArgument(
    pipelines,
    { pipeline: "images", source: "photos", ...options },
    { origin: "here" },
    siteOfStack(STACK),
  ).argument;

describe("a request's argument", () => {
  test.for([
    [{ source: "data\\photos" }, { source: "gs://inbox/data/photos" }],
    [
      { source: "gs://open/a", out: "gs://results/a" },
      { source: "gs://open/a", out: "gs://results/a" },
    ],
    [{ source: "bq://survey.frames" }, { out: expect.stringMatching(/^gs:\/\/output\/images\/survey-frames-\w{6}$/) }],
    [
      { baseUrl: "https://example.org/a", backbone: "builtin" },
      { baseUrl: "https://example.org/a", backbone: "builtin" },
    ],
    [{ $origin: "gs://inbox/other.run.yaml" }, { $origin: "here" }],
  ] as const)("for %j has %j", ([options, expected]) => {
    expect(argumentOf(options)).toMatchObject(expected);
  });

  test.for([
    [{ source: "gs://state/runs" }, "forbidden-location"],
    [{ source: "/srv/photos" }, "forbidden-location"],
    [{ baseUrl: "gs://unlisted/a" }, "forbidden-location"],
    [{ out: "gs://inbox/images/again" }, "forbidden-location"],
    [{ out: "gs://open/a" }, "forbidden-location"],
    [{ out: "https://example.org/a" }, "forbidden-location"],
    [{ out: "gs://results/" }, "bad-request"],
    [{ out: ".." }, "bad-request"],
    [{ pipeline: "sounds" }, "unknown-pipeline"],
  ] as const)("is refused for %j", ([options, code]) => {
    expect(() => argumentOf(options)).toThrow(expect.objectContaining({ code }));
  });

  test("is refused when it is more than Workflows takes", () => {
    expect(() => argumentOf({ excludeLabels: ["é".repeat(16_384)] })).toThrow("larger than 32 KB");
  });
});

describe("a failure", () => {
  const error = { kind: "input", code: "bad", message: "It is wrong", fix: "Mend it." } as const;

  test("of the request is written under rejected/, whatever the file's name", async () => {
    const { context, storage, logged } = await triggerWorld();

    await announceFailure({ origin: "gs://inbox/../a\tb//c" }, error, context);

    const [uri = ""] = storage.list("gs://output");
    expect(uri).toMatch(/^gs:\/\/output\/rejected\/[\w/:]+\.txt$/);
    expect(storage.get(uri)?.toString()).toContain("It is wrong\n\nWhat to do: Mend it.");
    expect(logged).toMatchObject([{ severity: "WARNING", message: "Request rejected" }]);
  });

  test("of the run is logged as the alert expects, and leaves no file", async () => {
    const { context, storage, logged, events } = await triggerWorld();

    await announceFailure({ id: "abc", origin: "gs://inbox/a" }, { ...error, kind: "permanent" }, context);

    expect(logged).toMatchObject([{ severity: "ERROR", message: "Run failed", run: "abc" }]);
    expect(events).toMatchObject([{ event: "failed", run: "abc", error: { code: "bad" } }]);
    expect(storage.list("gs://output")).toEqual([]);
  });
});

test("a function's storage reads the inbox, but neither changes it nor touches an unlisted bucket", async () => {
  const { context, storage } = await triggerWorld();
  const objects = confinedObjects(context.objects, STACK);
  storage.put("gs://inbox/a", "kept");

  await objects.copy("gs://inbox/a", "gs://scratch/a");
  for (const attempt of [
    () => objects.write("gs://inbox/a", ""),
    () => objects.delete("gs://inbox/a"),
    () => objects.move("gs://inbox/a", "gs://output/a"),
    () => objects.copy("gs://scratch/a", "gs://archive/a"),
    () => objects.compose(["gs://scratch/a", "gs://unlisted/a"], "gs://output/a"),
    () => objects.read("gs://unlisted/a"),
  ]) {
    await expect(attempt()).rejects.toMatchObject({ code: "forbidden-location" });
  }
  expect(["gs://inbox/a", "gs://scratch/a"].map((uri) => String(storage.get(uri)))).toEqual(["kept", "kept"]);
});
