import { expect, test } from "vitest";
import { startHost } from "../../images/runs/host.js";
import { numbered, photo } from "../../images/runs/support.js";
import { tempFolder } from "../../support/folders.js";
import { type Announcement, ARCHIVE, catalogOf, INBOX, kinds, OUTPUT, PRIVATE, SMALL, type Stage } from "../stage.js";

export function rejections(stage: Stage) {
  /** The text that the last announcement points to. */
  function rejection(events: Announcement[]) {
    expect(events.at(-1), JSON.stringify(events.at(-1))).toMatchObject({ event: "rejected" });
    return stage.text(events.at(-1)?.outputs?.rejection);
  }

  function listing(name: string, fileOf: (number: number) => string) {
    const rows = numbered(24, fileOf).map((file, at) => ({ file, label: at % 2 ? "odd" : "even" }));
    stage.cloud.storage.put(`${ARCHIVE}/${name}.csv`, catalogOf(rows));
    return { ...SMALL, source: `${ARCHIVE}/${name}.csv` };
  }

  test.for([
    ["broken.run.yaml", "pipeline: [images", "is not valid YAML"],
    ["typo.run.json", '{"pipeline": "images", "source": "x", "sede": 1}', 'Did you mean "seed"?'],
    ["missing.run.yaml", "pipeline: images\nsource: data/nowhere", "data/nowhere"],
    ["holiday.jpg", "", "Put it under images/NAME/"],
    ["images/notes/plan.docx", "", "is not a catalog"],
    ["images/odd/catalog.csv", "height,weight\n1,2\n", "height"],
  ] as const)("%s gets a readable rejection in the output bucket", async ([path, content, words]) => {
    const events = await stage.drop(path, content);

    expect(events.at(-1)?.outputs).toEqual({ rejection: `${OUTPUT}/rejected/${path}.txt` });
    expect(rejection(events)).toContain(`Trainyard could not use ${INBOX}/${path}`);
    expect(rejection(events)).toContain(words);
  });

  test("a message with no text is rejected, and not delivered again", async () => {
    const events = await stage.after(() => stage.cloud.pubsub.publish("trainyard-requests", "", { note: "empty" }));

    expect(kinds(events)).toEqual(["rejected"]);
    expect(rejection(events)).toContain("is empty");
  });

  test("a rejection is withdrawn once the mended file has run", async () => {
    await stage.putPhotos(`${ARCHIVE}/mended`);
    const request = { ...SMALL, source: `${ARCHIVE}/mended`, dryRun: true };
    const [rejected] = await stage.drop("mended.run.yaml", { ...request, seed: "x" });

    const events = await stage.drop("mended.run.yaml", request);

    expect(rejected?.outputs?.rejection).toBe(`${OUTPUT}/rejected/mended.run.yaml.txt`);
    expect(kinds(events)).toEqual(["started", "finished"]);
    expect(stage.cloud.storage.list(`${OUTPUT}/rejected/mended`)).toEqual([]);
  });

  test.for([
    ["readBuckets", { source: `${PRIVATE}/photos` }],
    ["readBuckets", { source: "gs://test-project-trainyard-state/runs" }],
    ["writeBuckets", { source: `${ARCHIVE}/photos`, out: `${ARCHIVE}/results` }],
    ["readDatasets", { source: "bq://salaries.staff" }],
  ] as const)("the refusal names %s for %j", async ([setting, request]) => {
    const events = await stage.publish({ ...SMALL, ...request });

    expect(kinds(events)).toEqual(["rejected"]);
    expect(rejection(events)).toContain(setting);
  });

  test("a catalog's rows cannot reach a bucket that the stack does not list", async () => {
    const events = await stage.publish(listing("private", (number) => `${PRIVATE}/${number}.jpg`));

    expect(rejection(events)).toContain("readBuckets");
  });

  test("a host at a private address gets no request, and the refusal names allowedHosts", async () => {
    const host = await startHost();
    const unlisted = host.url.replace("127.0.0.1", "localhost");

    const events = await stage.publish(listing("unlisted", (number) => `${unlisted}/${number}.jpg`));

    expect(rejection(events)).toContain("allowedHosts");
    expect(host.requests).toEqual([]);
  });

  test("neither a request nor a catalog can name the instance's own files", async () => {
    const files = await Promise.all(numbered(24, String).map(async (name) => [`a/${name}.jpg`, await photo(name)]));
    const folder = tempFolder(Object.fromEntries(files));

    const requests = [
      { ...SMALL, source: folder },
      { ...SMALL, source: `${ARCHIVE}/photos`, backbone: `${folder}/a/0.jpg` },
      { ...SMALL, source: `${ARCHIVE}/photos`, out: `${folder}/results` },
      listing("own-files", (number) => `${folder}/a/${number}.jpg`),
    ];

    for (const request of requests) {
      expect(rejection(await stage.publish(request))).toContain("cannot use a machine's own files");
    }
  });
}
