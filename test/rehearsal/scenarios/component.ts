import { strToU8, zipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import type { TrainyardArgs } from "../../../infra/plan/args.js";
import { startRegistry } from "../../stand-ins/registry/index.js";
import { untar } from "../../stand-ins/registry/store.js";
import { type Announcement, ARCHIVE, INBOX, kinds, OUTPUT, RESULTS, type Stage } from "../stage.js";

const PATH = "test-project/trainyard-components";
const REPOSITORY = `us-central1-docker.pkg.dev/${PATH}`;
const BUILDER = "trainyard-image-builder@test-project.iam.gserviceaccount.com";

export const componentStack: Partial<TrainyardArgs> = {
  presets: { component: { adder: { baseImage: `${REPOSITORY}/node:base` } } },
  schedules: {
    tools: { cron: "0 4 * * *", request: { pipeline: "component", source: `${ARCHIVE}/tools`, out: "tools" } },
  },
};

const ADD = {
  "component.ts":
    'import { plus } from "./plus.js";\nexport default function add(a: number, b = 2): number { return plus(a, b); }\n',
  "plus.ts": "export const plus = (left: number, right: number) => left + right;\n",
};

function zip(files: Record<string, string>) {
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
}

export function component(stage: Stage) {
  const staged = () => stage.cloud.storage.list("gs://test-project-trainyard-builds");
  const drop = (path: string, files: Record<string, string>) =>
    stage.after(() => stage.cloud.storage.put(`${INBOX}/component/${path}`, zip(files)));

  /** Checks that the run's image is the one that the repository has under this name, and gives it. */
  function pushed(events: Announcement[], name: string, tag = "latest") {
    const last = events.at(-1);
    expect(last, JSON.stringify(last?.error)).toMatchObject({ event: "finished" });
    const image = stage.cloud.registry.store.image(`${PATH}/${name}`, tag);
    expect(last?.outputs?.image).toBe(`${REPOSITORY}/${name}@${image.digest}`);
    return image;
  }

  test("a function's archive in the inbox becomes an image in Artifact Registry, and a component that names it", async () => {
    const { registry, builds } = stage.cloud;
    registry.store.putImage(`${PATH}/node`, "base");

    const { digest, layers } = pushed(await drop("adder/source.zip", ADD), "add");

    const out = `${OUTPUT}/component/adder`;
    expect(parse(stage.text(`${out}/component.yaml`)).implementation.container.image).toBe(
      `${REPOSITORY}/add@${digest}`,
    );
    expect(String(untar(layers.at(-1))["trainyard/main.mjs"]?.bytes)).toBe(stage.text(`${out}/main.mjs`));
    expect([registry.uploaded.length, builds.all.length]).toEqual([2, 0]);
  });

  test("a message builds on another registry's base, and is run again only once its image has gone", async () => {
    const elsewhere = await startRegistry({ auth: "token" });
    onTestFinished(elsewhere.close);
    for (const [name, text] of Object.entries(ADD)) stage.cloud.storage.put(`${ARCHIVE}/sum/${name}`, text);
    const places = { source: `${ARCHIVE}/sum/component.ts`, out: `${RESULTS}/sum` };
    const request = { pipeline: "component", ...places, baseImage: elsewhere.putBase(), targetImage: "sum:v1" };
    const { digest } = pushed(await stage.publish(request), "sum", "v1");

    expect(await stage.publish(request)).toMatchObject([{ event: "finished", reused: true }]);
    stage.cloud.registry.store.deleteRepository(`${PATH}/sum`);
    const again = await stage.publish(request);

    expect([kinds(again), pushed(again, "sum", "v1").digest]).toEqual([["started", "finished"], digest]);
  });

  test("a schedule has Cloud Build run a Dockerfile as the build identity, once, though the reply is lost", async () => {
    const { cloud } = stage;
    const files = {
      Dockerfile: "FROM scratch\nCOPY . .\n",
      ".dockerignore": ".env\n",
      ".env": "secret",
      "tool.py": "",
    };
    for (const [name, text] of Object.entries(files)) cloud.storage.put(`${ARCHIVE}/tools/${name}`, text);
    cloud.faults.losesReply = (call) => call === "builds.create";
    const before = cloud.builds.all.length;

    pushed(await stage.after(() => cloud.fire("schedule-tools")), "tools");

    expect(await stage.after(() => cloud.fire("schedule-tools"))).toMatchObject([{ event: "finished", reused: true }]);
    const [build, ...others] = cloud.builds.all.slice(before);
    expect([build?.serviceAccount.split("/").at(-1), others, staged()]).toEqual([BUILDER, [], []]);
    expect(Object.keys(untar(build?.context))).toEqual([".dockerignore", "Dockerfile", "tool.py"]);
  });

  test("a build that fails is announced with the end of its log, and leaves nothing behind", async () => {
    const events = await drop("broken/source.zip", { Dockerfile: "FROM scratch\nRUN false\n" });

    expect(events.at(-1)?.error).toMatchObject({
      code: "build-failed",
      message: expect.stringContaining("#2 RUN false"),
    });
    expect([stage.cloud.storage.list(`${OUTPUT}/component/broken/`), staged()]).toEqual([[], []]);
  });

  test("a build that is late is cancelled, from whichever of the stack's buckets its source comes", async () => {
    const source = `${RESULTS}/late.zip`;
    stage.cloud.storage.put(source, zip({ Dockerfile: "FROM scratch\nRUN sleep infinity\n" }));

    const events = await stage.publish({ pipeline: "component", source, out: "late", timeout: 1 });

    expect([events.at(-1)?.error?.code, stage.cloud.builds.all.at(-1)?.status, staged()]).toEqual([
      "build-timed-out",
      "CANCELLED",
      [],
    ]);
  });

  test("a source in the output bucket is built too, but never into the functions' own repository", async () => {
    const source = `${OUTPUT}/kept/source.zip`;
    stage.cloud.storage.put(source, zip({ Dockerfile: "FROM scratch\n" }));
    const request = { pipeline: "component", source, out: "kept" };
    pushed(await stage.publish(request), "kept");

    const events = await stage.publish({ ...request, targetImage: REPOSITORY.replace("components", "functions/kept") });

    expect(events.at(-1)?.error?.code).toBe("forbidden-image");
  });
}
