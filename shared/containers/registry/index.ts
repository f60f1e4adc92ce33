import { setMaxListeners } from "node:events";
import { PermanentError } from "../../errors/index.js";
import type { NetworkOptions } from "../../http/index.js";
import type { Containers, Registries } from "../../ports/containers.js";
import { DOCKER_HUB, isLoopback } from "../reference.js";
import { type Carrier, carrierFor } from "./carriers.js";
import { RegistryClient } from "./client.js";
import { type RegistryPolicy, Session } from "./session.js";
import { Wire } from "./wire.js";

/** The containers port on the network. Without a guard, it honours the proxy variables, except for loopback. */
export class NetworkContainers implements Containers {
  private readonly carry: Carrier;

  constructor(
    private readonly policy: RegistryPolicy,
    private readonly network: NetworkOptions = {},
  ) {
    this.carry = carrierFor(network.guard);
  }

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
    return new RegistryClient(new Session(new Wire(this.carry, signal), this.policy));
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
