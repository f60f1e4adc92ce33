import { NetworkContainers, usualOrigin } from "../containers/registry/index.js";
import type { RegistryPolicy } from "../containers/registry/session.js";
import type { Containers } from "../ports/containers.js";
import { mustBeOurs } from "../settings/images.js";
import type { StackSettings } from "../settings/stack.js";
import { accessToken } from "./access-token.js";
import { type Connection, emulatorFor } from "./connection.js";

/**
 * The containers port in the cloud. It pushes only to the stack's repository, and shows the function's identity only to
 * that repository's host. Any other registry is read as a stranger, and only at a public address.
 */
export function artifactRegistry(connection: Connection, stack: StackSettings): Containers {
  const home = stack.images?.registry;
  const policy: RegistryPolicy = {
    originOf(repository, access) {
      if (access !== "pull") mustBeOurs(stack, repository);
      const emulator = repository.registry === home ? emulatorFor(connection, "registry") : undefined;
      return usualOrigin(emulator?.address ?? repository.registry, connection.emulators !== undefined);
    },
    loginFor: async ({ registry }) =>
      registry === home ? { username: "oauth2accesstoken", password: await accessToken(connection) } : undefined,
    deniedFix: ({ registry }) =>
      registry === home
        ? 'Check the name. For the stack\'s own repository, run "pulumi up --refresh".'
        : "Check the name. A base image must be public, or copied into the stack's repository.",
    isPatient: true,
  };
  return new NetworkContainers(policy, { guard: { allowedHosts: stack.allowedHosts } });
}
