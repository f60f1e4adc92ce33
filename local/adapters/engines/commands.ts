import { join } from "node:path";
import { isLoopback, parseReference } from "../../../shared/containers/reference.js";
import type { EngineJob } from "../../../shared/ports/builds.js";

export interface Workplace {
  context: string;
  archive: string;
  digestFile: string;
}

/** Docker's switches for an image that does not record when it was built. */
export const REPRODUCIBLE = { DOCKER_BUILDKIT: "1", BUILDX_NO_DEFAULT_ATTESTATIONS: "1", SOURCE_DATE_EPOCH: "0" };

/** Each command's arguments. A value is joined to its option, so that none can be taken for another option. */
export function commandsFor(job: EngineJob, { context, archive, digestFile }: Workplace): string[][] {
  const { engine, tag, base } = job;
  const platform = `--platform=${job.platform}`;
  const buildArgs = job.buildArgs.map((pair) => `--build-arg=${pair}`);
  const build = ["build", `--file=${join(context, job.dockerfile)}`, `--tag=${tag}`, platform, ...buildArgs];
  if (engine === "docker") {
    return [
      [...build, "--progress=plain", context],
      job.archive ? ["save", `--output=${archive}`, tag] : ["push", tag],
    ];
  }
  // Docker speaks plain HTTP to loopback unasked. On a whole build, this switch would cover other registries too.
  const plain = (image: string): string[] => (isLoopback(parseReference(image).registry) ? ["--tls-verify=false"] : []);
  const pull = base && /:\d+\//.test(base) && plain(base).length > 0 ? [["pull", ...plain(base), platform, base]] : [];
  const destination = job.archive ? [tag, `oci-archive:${archive}:${tag}`] : [...plain(tag), tag, `docker://${tag}`];
  return [
    ...pull,
    [...build, "--layers", "--timestamp=0", context],
    ["push", `--digestfile=${digestFile}`, ...destination],
  ];
}
