/** Takes the measurements that bench/cold-start.ts reports. Needs Linux. */
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import type { ColdStarts } from "../../../bench/cold-start.js";
import { pipelines } from "../../../functions/index.js";
import { photo } from "../../images/runs/support.js";
import { MemoryObjects } from "../../simulation/memory-objects.js";
import { tempFolder } from "../../support/folders.js";
import type { Cloud } from "../harness/index.js";
import { install, startInstance, unzipSource } from "../harness/instance.js";
import { ANALYST, INBOX, OUTPUT, SMALL, Stage } from "../stage.js";

const ROUNDS = 3;
const FRAMEWORK = "@google-cloud/functions-framework";

const EMPTY_FUNCTION = {
  "package.json": JSON.stringify({ type: "module", main: "index.js", dependencies: { [FRAMEWORK]: "*" } }),
  "index.js": `import { http } from "${FRAMEWORK}"; http("empty", (request, response) => response.end());`,
};

test("cold starts", async () => {
  const stage = new Stage();
  onTestFinished(() => stage.close());
  await stage.open();
  const { cloud } = stage;
  const answers = await firstAnswers(stage);
  const functions = await Promise.all(
    cloud.graph.all("Function").map(async ({ inputs: { buildConfig, serviceConfig } }) => {
      const name: string = buildConfig.entryPoint;
      const firstAnswer = answers.get(name);
      const declaredMiB = Number.parseInt(serviceConfig.availableMemory, 10);
      const variables = { ...serviceConfig.environmentVariables, ...cloud.env() };
      const starts: ColdStarts[number]["starts"] = [];
      return {
        name,
        variables,
        starts,
        firstAnswer,
        declaredMiB,
        peakMiB: firstAnswer && (await peakMiB(cloud, name)),
      };
    }),
  );
  await cloud.functions.scaleToZero();

  const [ours, bare] = [tempFolder(), tempFolder()];
  unzipSource(cloud.graph.archive, ours);
  install(EMPTY_FUNCTION, bare);
  for (let round = 0; round < ROUNDS; round++) {
    for (const { name, variables, starts } of functions) {
      starts.push({ empty: await timeStart(bare, "empty", {}), own: await timeStart(ours, name, variables) });
    }
  }
  writeFileSync(process.env.COLD_STARTS_FILE ?? "", JSON.stringify(functions satisfies ColdStarts));
});

/** Runs images in every way, and each other pipeline's tiny demo, and notes the first answer of each function. */
async function firstAnswers(stage: Stage) {
  const { cloud } = stage;
  const called = new Set<string>();
  const answers = new Map<string, { wallMs: number; peakMiB: number }>();
  cloud.faults.around = async (name, send) => {
    if (called.has(name)) return send();
    called.add(name);
    // Any sooner, it would answer "pending" without having looked at anything.
    if (name === "check-quiet") await setTimeout(cloud.settings.quietSeconds * 1000);
    const startMs = performance.now();
    const reply = await send();
    const wallMs = performance.now() - startMs;
    if (reply.status < 300) answers.set(name, { wallMs, peakMiB: await peakMiB(cloud, name) });
    return reply;
  };

  const request = { ...SMALL, source: "gs://field-archive/photos" };
  const automl = { ...request, backbone: "auto", trainer: "automl", out: "automl" };
  await stage.putPhotos(request.source);
  stage.published(await stage.drop("first.run.yaml", request), `${OUTPUT}/images/first`);
  stage.published(await stage.publish({ ...automl, deploy: true }), `${OUTPUT}/images/automl`);
  for (const other of [
    { ...automl, undeploy: true },
    { ...request, dryRun: true },
  ]) {
    expect((await stage.publish(other)).at(-1)?.event).toBe("finished");
  }
  await stage.publish({ ...request, source: "gs://field-archive/nowhere" });
  await stage.after(async () => cloud.storage.put(`${INBOX}/images/lonely/cat/1.jpg`, await photo("cat")));
  await stage.after(() => cloud.fire("tick"));
  await stage.post(ANALYST, { model: "first", images: [`${request.source}/red/0.jpg`] });
  for (const pipeline of pipelines.filter(({ name }) => name !== "images")) {
    const objects = new MemoryObjects();
    const folder = `${INBOX}/data/${pipeline.name}`;
    const { request: tiny } = await pipeline.demo(objects, folder, "tiny");
    for await (const { uri } of objects.list(folder)) cloud.storage.put(uri, await objects.read(uri));
    expect((await stage.publish({ ...tiny, [pipeline.outputOption]: "tiny" })).at(-1)?.event).toBe("finished");
  }
  return answers;
}

async function peakMiB({ functions }: Cloud, name: string) {
  const status = readFileSync(`/proc/${(await functions.instances.get(name))?.pid}/status`, "utf8");
  return Number(/VmHWM:\s+(\d+)/.exec(status)?.[1]) / 1024;
}

async function timeStart(folder: string, name: string, variables: Record<string, string>) {
  const instance = await startInstance(folder, name, variables, () => {});
  await instance.stop();
  return instance.start;
}
