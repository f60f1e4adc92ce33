import { NetworkContainers, usualOrigin } from "../../../shared/containers/registry/index.js";
import type { RegistryPolicy } from "../../../shared/containers/registry/session.js";
import { EMULATORS_VARIABLE } from "../../../shared/gcp/connection.js";
import type { Containers } from "../../../shared/ports/containers.js";
import { shellWord } from "../../../shared/summary/index.js";
import { savedLogin } from "./logins.js";

export function localPolicy(env: NodeJS.ProcessEnv): RegistryPolicy {
  return {
    originOf: ({ registry }) => usualOrigin(registry, Boolean(env[EMULATORS_VARIABLE])),
    loginFor: (repository) => savedLogin(repository, env),
    deniedFix: ({ registry }) =>
      registry.endsWith("-docker.pkg.dev")
        ? `Check the name, and sign in with "gcloud auth configure-docker ${registry}".`
        : `Check the name, and sign in with "docker login ${shellWord(registry)}", or the same with podman or buildah.`,
    isPatient: false,
  };
}

/** Any registry, as the user who is signed in to it. Logins are read only once a registry asks for one. */
export function localContainers(env: NodeJS.ProcessEnv, stop?: AbortSignal): Containers {
  return new NetworkContainers(localPolicy(env), { stop });
}
