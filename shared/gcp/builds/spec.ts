import type { protos } from "@google-cloud/cloudbuild";
import type { BuildState, Recipe } from "../../ports/builds.js";
import type { StackImages } from "../../settings/images.js";

export type Build = protos.google.devtools.cloudbuild.v1.IBuild;

export function stagedName(key: string): string {
  return `${key}.tar.gz`;
}

export function tagOf(key: string): string {
  return `trainyard-${key}`;
}

/** The build does not join the network `cloudbuild`, which is what would let a RUN line ask for the account's token. */
export function buildSpec(project: string, { bucket, builder }: StackImages, key: string, recipe: Recipe): Build {
  const { dockerfile, tag, platform, buildArgs, timeoutSeconds: seconds } = recipe;
  const args = ["build", `--file=./${dockerfile}`, `--tag=${tag}`, `--platform=${platform}`, "--progress=plain"];
  return {
    source: { storageSource: { bucket, object: stagedName(key) } },
    steps: [
      {
        name: "gcr.io/cloud-builders/docker",
        env: ["DOCKER_BUILDKIT=1"],
        // Cloud Build would take a single $ for a substitution.
        args: [...args, ...buildArgs.map((pair) => `--build-arg=${pair}`), "."].map((arg) => arg.split("$").join("$$")),
      },
    ],
    images: [tag],
    tags: [tagOf(key)],
    // These end a build whose run has died, and so cannot cancel it.
    timeout: { seconds },
    queueTtl: { seconds },
    serviceAccount: `projects/${project}/serviceAccounts/${builder}`,
    options: { logging: "CLOUD_LOGGING_ONLY" },
  };
}

export function stateOf({ status, statusDetail, failureInfo, results, createTime }: Build): BuildState {
  const digest = results?.images?.[0]?.digest;
  const reason = failureInfo?.detail || statusDetail || `it ended as ${status}`;
  switch (status) {
    case "SUCCESS":
      return digest ? { state: "succeeded", digest } : { state: "failed", reason: "it pushed no image" };
    case "TIMEOUT":
    case "EXPIRED":
      return { state: "timed-out", reason };
    case "FAILURE":
    case "INTERNAL_ERROR":
    case "CANCELLED":
      return { state: "failed", reason };
    default:
      return { state: "running", createdMs: Number(createTime?.seconds) * 1000 + Number(createTime?.nanos ?? 0) / 1e6 };
  }
}
