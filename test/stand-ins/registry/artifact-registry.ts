import type { StandInOptions } from "../gatekeeper.js";
import { startRegistry } from "./index.js";

export interface ArtifactRegistryOptions extends StandInOptions {
  project: string;
  repositories: string[];
}

export type ArtifactRegistryStandIn = Awaited<ReturnType<typeof startArtifactRegistry>>;

/** A caller's access token is its name. An image's path is PROJECT/REPOSITORY/NAME, in a repository that exists. */
export async function startArtifactRegistry({ project, repositories, allows = () => true }: ArtifactRegistryOptions) {
  function permits(caller: string, action: "pull" | "push", path: string) {
    const [owner, name = "", image] = path.split("/");
    const permission = `artifactregistry.repositories.${action === "pull" ? "download" : "upload"}Artifacts`;
    if (owner !== project || !repositories.includes(name) || !image) return false;
    return allows({ caller, permission, resource: { kind: "repository", name } });
  }
  const registry = await startRegistry({
    auth: "token",
    allows(login, action, path) {
      const caller = /^oauth2accesstoken:(.+)/.exec(login ?? "")?.[1];
      return caller !== undefined && permits(caller, action, path);
    },
  });
  return Object.assign(registry, { permits });
}
