/** A registry, Cloud Build and a container engine in memory. */
import { collect } from "../../shared/collections/index.js";
import { packContext } from "../../shared/containers/context.js";
import { versionOf } from "../../shared/containers/reference.js";
import type { Builds, Engines, Recipe } from "../../shared/ports/builds.js";
import type { Containers, Registries } from "../../shared/ports/containers.js";
import { type Pretence, pretendToBuild } from "../stand-ins/cloud-build/pretend.js";
import { RegistryStore } from "../stand-ins/registry/store.js";
import { gate } from "./gate.js";
import type { Invocation } from "./invocation.js";
import { bytesOf } from "./memory-objects.js";
import type { World } from "./world.js";

/** Every world's registry starts with this image. It goes by paths alone, whatever the host. */
export const SIMULATED_BASE = "registry.test/node:base";
const BUILD_MS = 45_000;

interface Yard {
  registry: RegistryStore;
  staged: Map<string, Buffer>;
  builds: Array<{ key: string; recipe: Recipe; pretence: Pretence; createdMs: number; ended?: { digest?: string } }>;
}

const yards = new WeakMap<World, Yard>();

export function yardOf(world: World): Yard {
  const yard: Yard = yards.get(world) ?? { registry: new RegistryStore(), staged: new Map(), builds: [] };
  if (!yards.has(world)) yard.registry.putImage("node", "base");
  yards.set(world, yard);
  return yard;
}

export function imagePorts(invocation: Invocation): { containers: Containers; builds: Builds; engines: Engines } {
  return {
    containers: { connect: () => registriesOf(invocation) },
    builds: buildsOf(invocation),
    engines: enginesOf(invocation),
  };
}

function registriesOf(invocation: Invocation): Registries {
  const { registry } = yardOf(invocation.world);
  const { read, write } = gate(invocation, "containers");
  return {
    digestOf: (image) => read(() => registry.manifest(image.path, versionOf(image))?.digest),
    manifest: (image) => read(() => registry.manifest(image.path, versionOf(image))),
    putManifest: (image, { mediaType, bytes }) =>
      write("manifest", () => void registry.putManifest(image.path, versionOf(image), mediaType, bytes)),
    hasBlob: ({ path }, digest) => read(() => registry.blobs.has(`${path}@${digest}`)),
    async *blob({ path }, { digest }) {
      yield await read(() => registry.blobs.get(`${path}@${digest}`) ?? Buffer.alloc(0));
    },
    async putBlob({ path }, _blob, content, from) {
      const chunks: Buffer[] = [];
      for await (const chunk of content()) chunks.push(chunk);
      await write("blob", () => registry.putBlob(path, Buffer.concat(chunks)));
      return from ? "mounted" : "uploaded";
    },
  };
}

function buildsOf(invocation: Invocation): Builds {
  const { timeline } = invocation.world;
  const { registry, staged, builds } = yardOf(invocation.world);
  const { read, write, buy } = gate(invocation, "builds");
  const named = (name: string) => builds[Number(name) - 1] as Yard["builds"][number];
  return {
    isStaged: (key) => read(() => staged.has(key)),
    async stage(key, archive) {
      const bytes = await bytesOf(archive);
      await write("stage", () => staged.set(key, bytes));
    },
    unstage: (key) => write("unstage", () => void staged.delete(key)),
    find: (key) =>
      read(() =>
        builds.some((build) => build.key === key)
          ? String(builds.findIndex((build) => build.key === key) + 1)
          : undefined,
      ),
    create: (key, recipe) =>
      buy("create", () => {
        const pretence = pretendToBuild(staged.get(key) ?? Buffer.alloc(1024), recipe.dockerfile);
        return String(builds.push({ key, recipe, pretence, createdMs: timeline.nowMs }));
      }),
    state: (name) =>
      read(() => {
        const build = named(name);
        const { pretence, createdMs, recipe } = build;
        if (pretence.ending !== "hangs" && timeline.nowMs - createdMs >= BUILD_MS) {
          build.ended ??= pretence.ending === "succeeds" ? { digest: pretence.push(registry, recipe.tag) } : {};
        }
        if (!build.ended) return { state: "running", createdMs };
        return build.ended.digest
          ? { state: "succeeded", digest: build.ended.digest }
          : { state: "failed", reason: "a step failed" };
      }),
    cancel: (name) => write("cancel", () => void Object.assign(named(name), { ended: named(name).ended ?? {} })),
    logTail: (name) => read(() => [...named(name).pretence.log, "ERROR"]),
  };
}

function enginesOf(invocation: Invocation): Engines {
  const { read, write } = gate(invocation, "engines");
  return {
    installed: () => read(() => ["buildah"]),
    async build({ context, dockerfile, tag }) {
      const { ending, log, push } = pretendToBuild(Buffer.concat(await collect(packContext(context))), dockerfile);
      if (ending !== "succeeds")
        return { state: ending === "fails" ? "failed" : "timed-out", reason: "a step failed", log };
      const digest = await write("build", () => push(yardOf(invocation.world).registry, tag));
      return { state: "succeeded", digest };
    },
  };
}
