/** The cloud's adapters and Google's own clients, against the stand-ins. */
import { describe, expect, onTestFinished, test } from "vitest";
import { imageSettings } from "../../../infra/plan/names.js";
import { Pending } from "../../../shared/define/functions.js";
import { artifactRegistry } from "../../../shared/gcp/artifact-registry.js";
import { CloudBuild } from "../../../shared/gcp/builds/index.js";
import { stackSettings } from "../../../shared/settings/stack.js";
import { startCloudBuild } from "../../stand-ins/cloud-build/index.js";
import type { Access } from "../../stand-ins/gatekeeper.js";
import { startArtifactRegistry } from "../../stand-ins/registry/artifact-registry.js";
import { untar } from "../../stand-ins/registry/store.js";
import { startStorage } from "../../stand-ins/storage/index.js";
import { aDockerfile, aRegistry, begin, build, failureOf, machine, settle, toEnd } from "./support.js";

const PLACE = { project: "test-project", region: "us-central1", name: "trainyard" };
const images = imageSettings(PLACE);
const REPOSITORY = "us-central1-docker.pkg.dev/test-project/trainyard-components";

async function setUp(allowedHosts = ["127.0.0.1"]) {
  const faults = { lostReplies: 0, denied: "", lateMs: 0 };
  const common = {
    ...PLACE,
    allows: ({ permission }: Access) => permission !== faults.denied,
    losesReply: (call: string) => call === "builds.create" && faults.lostReplies-- > 0,
  };
  const storage = await startStorage({ ...common, buckets: [images.bucket] });
  const registry = await startArtifactRegistry({ ...common, repositories: ["trainyard-components"] });
  const services = {
    storage,
    registry,
    ...(await startCloudBuild({ ...common, read: (uri) => storage.get(uri), registry })),
  };
  const addresses = Object.fromEntries(Object.entries(services).map(([name, { address }]) => [name, address]));
  const connection = { project: PLACE.project, emulators: { caller: "function", ...addresses } };
  const buckets = { inbox: "i", state: "s", scratch: "c", output: "o" };
  const stack = stackSettings.parse({ ...PLACE, pipelines: [], buckets, dataset: "d", images, allowedHosts });
  const builds = new CloudBuild(connection, stack);
  onTestFinished(async () => void (await Promise.all([builds, ...Object.values(services)].map((one) => one.close()))));

  const context = machine({}, { builds, containers: artifactRegistry(connection, stack) });
  context.settings.stack = stack;
  context.clock.nowMs = () => Date.now() + faults.lateMs;
  return {
    context,
    faults,
    registry,
    started: services.builds.all,
    staged: () => storage.list(`gs://${images.bucket}`),
  };
}

describe("a function", () => {
  test("goes to the stack's repository under its own name, and a base's registry is not shown the identity", async () => {
    const { context, registry, started } = await setUp();
    const elsewhere = await aRegistry({ auth: "token" });

    const built = await build(context, "one", { baseImage: elsewhere.putBase() });

    expect(built.tag).toBe(`${REPOSITORY}/add-numbers:latest`);
    expect(registry.store.image(`${images.path}/add-numbers`, "latest").digest).toBe(built.digest);
    expect([...elsewhere.tokens.values()].map(({ login }) => login)).toEqual([undefined, undefined]);
    expect(started).toEqual([]);
  });

  test.each([
    "example.invalid/add",
    `${REPOSITORY}-other/add`,
    REPOSITORY,
    REPOSITORY.replace("components", "functions/add"),
  ])("may not go to %s", async (targetImage) => {
    const { context } = await setUp();
    expect((await failureOf(settle({ targetImage }, "dockerfile", context))).code).toBe("forbidden-image");
  });

  test("cannot be pushed elsewhere through the port either", async () => {
    const { context } = await setUp();
    const elsewhere = await aRegistry();
    const pushing = context.containers
      .connect(60)
      .putBlob({ registry: elsewhere.address, path: "add" }, { digest: "", size: 0 }, () => []);
    expect([(await failureOf(pushing)).code, elsewhere.requests]).toEqual(["forbidden-image", []]);
  });

  test("takes no base from a private address", async () => {
    const { context } = await setUp([]);
    const elsewhere = await aRegistry();
    const failure = await failureOf(build(context, "one", { baseImage: elsewhere.putBase() }));
    expect([failure.code, elsewhere.requests]).toEqual(["forbidden-address", []]);
  });

  test("is never given to an engine", async () => {
    const { context } = await setUp();
    expect((await failureOf(settle({ builder: "docker" }, "dockerfile", context))).message).toContain(
      "cannot use docker",
    );
  });
});

describe("Cloud Build", () => {
  const FILES = {
    Dockerfile: "FROM scratch\nCOPY . .",
    ".dockerignore": ".env",
    ".env": "secret",
    "src/app.py": "app",
  };

  test("builds the whole context as the build identity, and the same source is not built again", async () => {
    const { context, registry, started, staged } = await setUp();
    const options = { targetImage: "add:v1", buildArgs: ["NOTE=$HOME $$"], timeout: 900 };
    const call = await begin(context, await aDockerfile(FILES), options);
    expect([await call(), staged().length]).toEqual([expect.any(Pending), 1]);

    const { digest, builder } = await toEnd(call);

    expect([builder, digest, staged()]).toEqual([
      "cloud-build",
      registry.store.manifest(`${images.path}/add`, "v1")?.digest,
      [],
    ]);
    expect(started).toMatchObject([
      { serviceAccount: `projects/test-project/serviceAccounts/${images.builder}`, timeout: { seconds: "900" } },
    ]);
    expect(started[0]?.args).toContain(`--build-arg=${options.buildArgs[0]}`);
    expect(Object.keys(untar(started[0]?.context))).toEqual([".dockerignore", "Dockerfile", "src/", "src/app.py"]);

    const again = await build(context, await aDockerfile({ ...FILES, ".env": "other" }), {
      ...options,
      targetImage: "add:v2",
    });
    expect([again.reused, started.length, registry.store.manifest(`${images.path}/add`, "v2")?.digest]).toEqual([
      true,
      1,
      digest,
    ]);
  });

  test("is started once, though its reply is lost and calls overlap", async () => {
    const { context, faults, started, staged } = await setUp();
    const call = await begin(context, await aDockerfile(FILES), {});
    faults.lostReplies = 1;

    const endings = await Promise.allSettled([call(), call(), call()]);
    await toEnd(call);

    expect(endings.flatMap((ending) => (ending.status === "rejected" ? ending.reason.kind : []))).toEqual([
      "transient",
    ]);
    expect([started.length, staged()]).toEqual([1, []]);
  });

  test("that fails is an error with the end of its log", async () => {
    const { context, staged, registry } = await setUp();
    const source = await aDockerfile({ Dockerfile: `FROM scratch\n${"RUN true\n".repeat(50)}RUN false` });
    const { code, message } = await failureOf(build(context, source, {}));
    expect([code, staged(), registry.store.manifests.size]).toEqual(["build-failed", [], 0]);
    expect(message).toMatch(
      /non-zero status: 1 \(Cloud Build \S+\)\. The end of its log:\n {2}#26 RUN true\n.*#52 RUN false\n {2}process did not/s,
    );
  });

  test("is cancelled at the time-out, and a repeated call says the same", async () => {
    const { context, faults, started, staged } = await setUp();
    const call = await begin(context, await aDockerfile({ Dockerfile: "RUN sleep infinity" }), {});
    expect(await call()).toBeInstanceOf(Pending);
    faults.lateMs = 601_000;

    const failure = await failureOf(call());

    expect(failure).toMatchObject({
      code: "build-timed-out",
      message: expect.stringContaining("#1 RUN sleep infinity"),
    });
    expect([started[0]?.status, staged()]).toEqual(["CANCELLED", []]);
    expect(await failureOf(call())).toEqual(failure);
  });

  test.each([
    ["iam.serviceAccounts.actAs", "access-denied", "Cannot start a build"],
    ["logging.logEntries.list", "build-failed", "Cannot read the log"],
  ])("without %s still says what went wrong, and leaves nothing staged", async (denied, code, words) => {
    const { context, faults, staged } = await setUp();
    faults.denied = denied;
    const failure = await failureOf(build(context, await aDockerfile({ Dockerfile: "RUN false" }), {}));
    expect([failure.code, failure.message, staged()]).toEqual([code, expect.stringContaining(words), []]);
  });
});
