import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import { z } from "zod";
import type { BuilderContext, BuildSource, BuiltImage } from "../../../functions/component/builders/builder.js";
import { builderFor, settleImage } from "../../../functions/component/builders/index.js";
import { imageOptions } from "../../../functions/component/builders/options.js";
import { noBuilds } from "../../../local/adapters/builds.js";
import { localPolicy } from "../../../local/adapters/containers/index.js";
import { digestContext } from "../../../shared/containers/context.js";
import { NetworkContainers } from "../../../shared/containers/registry/index.js";
import { Pending } from "../../../shared/define/functions.js";
import type { ErrorBody, TrainyardError } from "../../../shared/errors/index.js";
import { noEngines } from "../../../shared/gcp/builds/index.js";
import { MemoryObjects } from "../../simulation/memory-objects.js";
import { type RegistryOptions, startRegistry } from "../../stand-ins/registry/index.js";
import { tempFolder } from "../../support/folders.js";

const options = z.object(imageOptions);
export type Options = z.input<typeof options>;

export async function aRegistry(settings?: RegistryOptions) {
  const registry = await startRegistry(settings);
  onTestFinished(registry.close);
  return registry;
}

/** One machine's ports, with a Docker configuration of the test's own, and no way to any host but loopback. */
export function machine(dockerConfig: object = {}, more: Partial<BuilderContext> = {}): BuilderContext {
  const env = { DOCKER_CONFIG: tempFolder({ "config.json": JSON.stringify(dockerConfig) }), TRAINYARD_EMULATORS: "{}" };
  return {
    objects: new MemoryObjects(),
    containers: new NetworkContainers({ ...localPolicy(env), firstPauseMs: 1 }),
    builds: noBuilds,
    engines: noEngines,
    settings: { state: "/state", scratch: "/scratch", workers: 1 },
    clock: { nowMs: Date.now, sleep: async () => {} },
    log: { write() {}, progress() {} },
    ...more,
  };
}

export async function aFunction({ objects }: BuilderContext, text = "console.log(1)"): Promise<BuildSource> {
  const program = `/scratch/${randomUUID()}/main.mjs`;
  await objects.write(program, text);
  return { kind: "function", program };
}

export async function aDockerfile(files: Record<string, string>, folder = tempFolder(files)): Promise<BuildSource> {
  const context = { folder, dockerfile: "Dockerfile" };
  return { kind: "dockerfile", ...context, digest: await digestContext(context), open: (use) => use(context) };
}

export function settle(given: Options, kind: BuildSource["kind"], context: BuilderContext) {
  return settleImage(options.parse(given), { kind, name: "Add Numbers" }, context);
}

/** One call of a new run's builder, to be repeated as the workflow would. */
export async function begin(context: BuilderContext, source: BuildSource, given: Options) {
  const id = randomUUID();
  const settled = await settle(given, source.kind, context);
  return () => builderFor(settled)({ source, options: settled, scratch: `/scratch/${id}`, id }, context);
}

export async function toEnd(call: () => Promise<BuiltImage | Pending>): Promise<BuiltImage> {
  for (let calls = 0; calls < 10; calls++) {
    const result = await call();
    if (!(result instanceof Pending)) return result;
  }
  throw new Error("The build is still pending");
}

export async function build(context: BuilderContext, source: BuildSource | string, given: Options) {
  return toEnd(await begin(context, typeof source === "string" ? await aFunction(context, source) : source, given));
}

export function failureOf(work: Promise<unknown>): Promise<ErrorBody> {
  return work.then(
    () => Promise.reject(new Error("It did not fail")),
    (error: TrainyardError) => error.toJSON?.() ?? Promise.reject(error),
  );
}

export const basic = (login: string) => ({ auth: Buffer.from(login).toString("base64") });
