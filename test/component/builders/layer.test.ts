import { describe, expect, test } from "vitest";
import { imageStands } from "../../../functions/component/builders/index.js";
import { OCI } from "../../../shared/containers/media-types.js";
import { digestOfBytes } from "../../../shared/containers/reference.js";
import { type BaseOptions, untar } from "../../stand-ins/registry/store.js";
import { aRegistry, build, failureOf, machine } from "./support.js";

async function setUp(base: BaseOptions = {}) {
  const registry = await aRegistry();
  const options = { baseImage: registry.putBase("node", base), targetImage: `${registry.address}/team/add:v1` };
  return { registry, options, pushed: () => registry.store.image("team/add", "v1") };
}

describe("the image", () => {
  test.each(["oci", "docker"] as const)(
    "is a base in %s's format, and one layer that runs the function as a user",
    async (format) => {
      const { registry, options, pushed } = await setUp({
        format,
        config: { Env: ["NODE_VERSION=22"], Cmd: ["node"], WorkingDir: "/w" },
      });

      const built = await build(machine(), "console.log(42)", options);

      const { digest, manifest, config, layers } = pushed();
      expect(built).toMatchObject({
        digest,
        image: `${registry.address}/team/add@${digest}`,
        tag: options.targetImage,
        warnings: [],
      });
      expect(manifest.layers.map(({ mediaType }: { mediaType: string }) => mediaType)).toEqual(
        Array(3).fill(OCI.layer),
      );
      expect(layers.slice(0, 2)).toEqual(registry.store.image("node", "base").layers);
      expect(untar(layers[2])).toMatchObject({
        "trainyard/": { type: "Directory", mode: 0o755 },
        "trainyard/main.mjs": { mode: 0o644, bytes: Buffer.from("console.log(42)") },
      });
      expect(config.rootfs.diff_ids).toEqual(layers.map(digestOfBytes));
      expect(config.history).toHaveLength(3);
      expect(config.config).toEqual({
        Env: ["NODE_VERSION=22"],
        WorkingDir: "/w",
        User: "1000:1000",
        Entrypoint: ["node", "/trainyard/main.mjs"],
      });
    },
  );

  test("has a layer whose bytes are the same on every machine", async () => {
    const { options, pushed } = await setUp();
    await build(machine(), "console.log(42)\n".repeat(5000), options);
    expect(pushed().manifest.layers[2].digest).toBe(
      "sha256:63a709349164c4f585644108478ae7fbd508e4d8ce28070cd9ebe873fbb1bab5",
    );
  });

  test.each([
    ["linux/amd64", "linux/amd64"],
    ["linux/arm64", "linux/arm64/v8"],
    ["linux/arm", "linux/arm/v7"],
    ["linux/arm/v6", "linux/arm/v6"],
  ])("for %s is built on a list's %s", async (platform, chosen) => {
    const platforms = [
      "unknown/unknown",
      "linux/arm/v6",
      "linux/arm/v7",
      "linux/amd64/v3",
      "linux/arm64/v8",
      "linux/amd64",
    ];
    const { options, pushed } = await setUp({ platforms, format: platform === "linux/arm" ? "docker" : "oci" });
    await build(machine(), "", { ...options, platform });
    expect(String(pushed().layers[0])).toBe(`system${chosen}`);
  });

  test.each([[["linux/arm64"]], [["linux/arm64", "linux/s390x", "unknown/unknown"]]])(
    "is refused on a base only for %j",
    async (platforms) => {
      const { options } = await setUp({ platforms });
      const { kind, message } = await failureOf(build(machine(), "", options));
      expect([kind, message.split("only for ")[1]]).toEqual(["input", platforms.slice(0, 2).join(", ")]);
    },
  );

  test("is refused on a base that is missing, or is no image", async () => {
    const { registry, options } = await setUp();
    registry.store.putManifest("node", "old", OCI.manifest, Buffer.from('{"schemaVersion":1,"fsLayers":[]}'));
    const codeOn = async (tag: string) =>
      (await failureOf(build(machine(), "", { ...options, baseImage: `${registry.address}/node:${tag}` }))).code;
    expect([await codeOn("nope"), await codeOn("old")]).toEqual(["image-not-found", "bad-base-image"]);
  });

  test("finds a distroless base's node, and comes with a warning where there is no sign of any", async () => {
    const distroless = await setUp({ config: { Env: ["PATH=/bin"], Entrypoint: ["/nodejs/bin/node"] } });
    await build(machine(), "", distroless.options);
    expect(distroless.pushed().config.config.Env).toEqual(["PATH=/nodejs/bin:/bin"]);

    const python = await setUp({ config: { Cmd: ["python3"] } });
    expect((await build(machine(), "", python.options)).warnings).toEqual([expect.stringContaining("mentions Node")]);
  });
});

describe("a push", () => {
  test("mounts a base from the same registry, and never downloads its layers", async () => {
    const { registry, options, pushed } = await setUp();
    const { blobs } = await build(machine(), "one", options);

    const { layers, config } = pushed().manifest;
    expect(registry.uploaded.sort()).toEqual([layers[2].digest, config.digest].sort());
    expect(blobs).toEqual({ uploaded: 2, uploadedBytes: layers[2].size + config.size, mounted: 2, present: 0 });
    expect(
      registry.requests.filter(({ method, url }) => method === "GET" && url.href.includes(layers[0].digest)),
    ).toEqual([]);
  });

  test("copies a base from another registry, once, and after a change sends only the layer and the configuration", async () => {
    const { registry, options, pushed } = await setUp();
    const baseImage = (await aRegistry()).putBase("node", { layers: ["twice", "twice", "once"] });
    expect((await build(machine(), "one", { ...options, baseImage })).blobs).toMatchObject({ uploaded: 4, mounted: 0 });
    expect(registry.uploaded.splice(0)).toHaveLength(4);

    const changed = await build(machine(), "two", { ...options, baseImage });

    const { layers, config } = pushed().manifest;
    expect(registry.uploaded.sort()).toEqual([layers[3].digest, config.digest].sort());
    expect(changed).toMatchObject({ reused: false, blobs: { uploaded: 2, present: 2 } });
  });

  test("of the same source, from another machine, has the same digest and writes nothing", async () => {
    const { registry, options } = await setUp();
    const first = await build(machine(), "one", options);
    registry.requests.length = 0;

    expect(await build(machine(), "one", options)).toMatchObject({ digest: first.digest, reused: true });
    expect(new Set(registry.requests.map(({ method }) => method))).toEqual(new Set(["GET", "HEAD"]));
  });

  test("no longer stands once its tag has moved or its image has gone, and the next build mends either", async () => {
    const { registry, options, pushed } = await setUp();
    const context = machine();
    const built = await build(context, "one", options);
    expect(await imageStands(built, context)).toBe(true);

    for (const harm of [() => build(context, "two", options), () => registry.store.deleteRepository("team/add")]) {
      await harm();
      expect(await imageStands(built, context)).toBe(false);
      await build(context, "one", options);
      expect(pushed().digest).toBe(built.digest);
    }
  });
});

test("an archive holds the very image that a push would, and nothing is pushed", async () => {
  const { registry, options, pushed } = await setUp({ format: "docker" });
  const context = machine();
  const { archive = "", digest } = await build(context, "one", {
    ...options,
    targetImage: "add:v1",
    imageArchive: true,
  });
  expect(registry.uploaded).toEqual([]);

  const files = untar(await context.objects.read(archive));
  await build(context, "one", options);
  const { manifest } = pushed();
  expect(digest).toBe(pushed().digest);
  expect(JSON.parse(String(files["index.json"]?.bytes)).manifests).toMatchObject([{ digest }]);
  expect(JSON.parse(String(files["manifest.json"]?.bytes))).toMatchObject([{ RepoTags: ["docker.io/library/add:v1"] }]);
  for (const blob of [{ digest }, manifest.config, ...manifest.layers]) {
    expect(digestOfBytes(files[`blobs/${blob.digest.replace(":", "/")}`]?.bytes ?? Buffer.alloc(0))).toBe(blob.digest);
  }
});
