import { setMaxListeners } from "node:events";
import type { Dispatcher } from "undici";
import { PermanentError } from "../../errors/index.js";
import type { NetworkOptions } from "../../http/index.js";
import { openAgent } from "../../http/transport.js";
import type { Containers, Registries } from "../../ports/containers.js";
import { DOCKER_HUB, isLoopback } from "../reference.js";
import { RegistryClient } from "./client.js";
import { type RegistryPolicy, Session } from "./session.js";
import { Wire } from "./wire.js";

/** A connection that is silent for this long is given up, and made again. */
const SILENCE_MS = 120_000;

/** The containers port on the network. Without a guard, it honours the proxy variables, except for loopback. */
export class NetworkContainers implements Containers {
  private readonly agents: { near?: Promise<Dispatcher>; far?: Promise<Dispatcher> } = {};

  constructor(
    private readonly policy: RegistryPolicy,
    private readonly network: NetworkOptions = {},
  ) {}

  connect(timeoutSeconds: number): Registries {
    const deadline = new AbortController();
    const late = (): void =>
      deadline.abort(
        new PermanentError("timed-out", `The registry's work took more than ${timeoutSeconds} s`, {
          fix: "Check the connection, or raise --timeout. What has been uploaded is not sent again.",
        }),
      );
    setTimeout(late, timeoutSeconds * 1000).unref();
    const { stop } = this.network;
    const signal = stop ? AbortSignal.any([deadline.signal, stop]) : deadline.signal;
    // Each request under way listens to it.
    setMaxListeners(0, signal);
    return new RegistryClient(new Session(new Wire((url) => this.agentFor(url), signal), this.policy));
  }

  private agentFor({ host }: URL): Promise<Dispatcher> {
    const { guard } = this.network;
    const reach = isLoopback(host) ? "near" : "far";
    this.agents[reach] ??= openAgent(guard, { silenceMs: SILENCE_MS, isDirect: reach === "near" });
    return this.agents[reach];
  }
}

/** Plain HTTP is for this machine alone. `isOffline` keeps a run against emulators from reaching any other. */
export function usualOrigin(registry: string, isOffline: boolean): string {
  if (isLoopback(registry)) return new URL(`http://${registry}`).origin;
  if (!isOffline) return new URL(`https://${registry === DOCKER_HUB ? "registry-1.docker.io" : registry}`).origin;
  throw new PermanentError("emulator-missing", `A run against emulators does not reach the registry ${registry}`, {
    fix: "Name an image on 127.0.0.1, or unset TRAINYARD_EMULATORS.",
  });
}
