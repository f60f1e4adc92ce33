/** Cloud Run's front door: it checks each caller, and starts a function's one instance on the first call. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HttpReply } from "../../../local/runner/host.js";
import { type Graph, type GraphResource, PROJECT_NUMBER } from "../../support/graph.js";
import type { Iam } from "./iam.js";
import { type Instance, startInstance, unzipSource } from "./instance.js";

export interface Call {
  url: string;
  method?: "GET" | "POST";
  /** Whom the identity token names, and the URL that it was made for. */
  token: { caller: string; audience: string } | undefined;
  /** Whether it comes from the internet, and not from Workflows or Pub/Sub in the project. */
  isExternal?: boolean;
  headers: Record<string, string>;
  body: string | undefined;
}

export interface Platform {
  graph: Graph;
  iam: Iam;
  folder: string;
  /** The variables that point a process at the stand-ins. */
  emulatorsFor(caller: string): Record<string, string>;
  print(source: string, line: string): void;
  /** Wraps each admitted call to a function, which is known by its entry point. */
  around(name: string, send: () => Promise<HttpReply>): Promise<HttpReply>;
}

type Deployed = GraphResource["inputs"];

const MAX_BODY_BYTES = 32 * 2 ** 20;

export const plainReply = (status: number, body = ""): HttpReply => ({ status, headers: {}, body });

export class Functions {
  /** By entry point. */
  readonly instances = new Map<string, Promise<Instance>>();
  private isClosed = false;

  constructor(private readonly platform: Platform) {}

  async call(call: Call): Promise<HttpReply> {
    const { graph, iam, around } = this.platform;
    const { origin } = new URL(call.url);
    const deployed = graph.all("Function").find(({ inputs }) => urlOf(inputs) === origin)?.inputs;
    if (!deployed || (call.isExternal && deployed.serviceConfig.ingressSettings !== "ALLOW_ALL")) {
      return plainReply(404, "Page not found");
    }
    if (!call.token) return plainReply(403, "Forbidden");
    if (call.token.audience.replace(/\/$/, "") !== origin) return plainReply(401, "The token is for another audience");
    if (!iam.allows(call.token.caller, "run.routes.invoke", { kind: "function", name: deployed.name })) {
      return plainReply(403, "Forbidden");
    }
    if (Buffer.byteLength(call.body ?? "") > MAX_BODY_BYTES) return plainReply(413, "Request Entity Too Large");
    return around(deployed.buildConfig.entryPoint, () => this.send(deployed, call));
  }

  /** Stops every instance, so that each function's next call finds it cold. */
  async scaleToZero() {
    await Promise.allSettled([...this.instances.values()].map(async (instance) => (await instance).stop()));
  }

  async close() {
    this.isClosed = true;
    await this.scaleToZero();
  }

  /** Calls overlap in the one instance, which lets them race as they would in several. */
  private async send(deployed: Deployed, { url, method = "POST", headers, body }: Call): Promise<HttpReply> {
    try {
      const { origin } = await this.instanceOf(deployed);
      const signal = AbortSignal.timeout(deployed.serviceConfig.timeoutSeconds * 1000);
      const reply = await fetch(origin + new URL(url).pathname, { method, headers, body, signal });
      return { status: reply.status, headers: Object.fromEntries(reply.headers), body: await reply.text() };
    } catch (error) {
      this.platform.print("run", `${deployed.name} gave no answer: ${error}`);
      return plainReply(error instanceof Error && error.name === "TimeoutError" ? 504 : 503, "Service Unavailable");
    }
  }

  private instanceOf({ buildConfig, serviceConfig }: Deployed): Promise<Instance> {
    if (this.isClosed) throw new Error("The stack is gone");
    const { entryPoint } = buildConfig;
    let instance = this.instances.get(entryPoint);
    if (!instance) {
      const { emulatorsFor, print } = this.platform;
      const variables = { ...serviceConfig.environmentVariables, ...emulatorsFor(serviceConfig.serviceAccountEmail) };
      const folder = this.built(buildConfig.source.storageSource);
      instance = startInstance(folder, entryPoint, variables, (line) => print(entryPoint, line));
      this.instances.set(entryPoint, instance);
      const forget = () => this.instances.delete(entryPoint);
      instance.then(({ exited }) => exited.then(forget), forget);
    }
    return instance;
  }

  private built({ bucket, object }: { bucket: string; object: string }) {
    const folder = join(this.platform.folder, object);
    const objects = this.platform.graph.all("BucketObject");
    const archive = objects.find(({ inputs }) => inputs.bucket === bucket && inputs.name === object);
    if (!archive) throw new Error(`The stack does not upload gs://${bucket}/${object}`);
    if (!existsSync(folder)) unzipSource(archive.inputs.source.path, folder);
    return folder;
  }
}

export function urlOf({ name, location }: Deployed) {
  return `https://${name}-${PROJECT_NUMBER}.${location}.run.app`;
}
