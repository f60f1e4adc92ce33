/** Cloud Build, for builds of one `docker build` step. A build moves on each time that it is read. */
import { randomUUID } from "node:crypto";
import { parseReference } from "../../../shared/containers/reference.js";
import type { Access, StandInOptions } from "../gatekeeper.js";
import { type Call, packAny, StatusError, serveGrpc, timestamp } from "../grpc.js";
import type { ArtifactRegistryStandIn } from "../registry/artifact-registry.js";
import { startLogging } from "./logging.js";
import { pretendToBuild } from "./pretend.js";

const PACKAGE = "@google-cloud/cloudbuild";
const PREFIX = "google.devtools.cloudbuild.v1";

export interface CloudBuildOptions extends StandInOptions {
  project: string;
  region: string;
  read(uri: string): Buffer | undefined;
  registry: ArtifactRegistryStandIn;
}

interface Spec {
  source: { storageSource: { bucket: string; object: string } };
  steps: Array<{ name: string; args: string[] }>;
  images: string[];
  tags: string[];
  serviceAccount: string;
  timeout: { seconds: string } | null;
  options: { logging: string } | null;
}

export interface StoredBuild extends Spec {
  id: string;
  status: string;
  createTime: object;
  failureInfo?: { detail: string };
  results?: { images: Array<{ name: string; digest: string }> };
  /** The step's arguments after substitution, the context as it was fetched, and the log. None is on the wire. */
  args: string[];
  context?: Buffer;
  log: string[];
}

export async function startCloudBuild(options: CloudBuildOptions) {
  const { project, region, read, registry, allows = () => true } = options;
  const all: StoredBuild[] = [];
  const onProject = { kind: "project", name: project } as const;
  const location = `projects/${project}/locations/${region}`;

  function create({ parent, build: spec }: { parent: string; build: Spec }, call: Call) {
    call.authorize("cloudbuild.builds.create", onProject);
    const account = new RegExp(`^projects/${project}/serviceAccounts/(.+)`).exec(spec.serviceAccount)?.[1];
    const { bucket, object } = spec.source.storageSource;
    if (parent !== location) throw invalid(`${parent} is not ${location}`);
    if (!account || spec.options?.logging !== "CLOUD_LOGGING_ONLY") throw invalid("an account needs a place for logs");
    call.authorize("iam.serviceAccounts.actAs", { kind: "account", name: account });
    if (!/\.(zip|tar\.gz)$/.test(object) || !read(`gs://${bucket}/${object}`))
      throw invalid("could not resolve source");
    if (!spec.tags.every((tag) => /^\w[\w.-]{0,127}$/.test(tag))) throw invalid("invalid build tag");
    const args = (spec.steps[0]?.args ?? []).map(substitute);
    const build = { ...spec, id: randomUUID(), status: "QUEUED", createTime: timestamp(Date.now()), args, log: [] };
    all.push(build);
    call.maybeLoseReply("builds.create", build.id);
    return {
      name: `operations/${build.id}`,
      metadata: packAny(PACKAGE, `${PREFIX}.BuildOperationMetadata`, { build }),
    };
  }

  function work(build: StoredBuild) {
    const caller = build.serviceAccount.split("/").at(-1) ?? "";
    const may = (permission: string, resource: Access["resource"]) => allows({ caller, permission, resource });
    const log = (...lines: string[]) => may("logging.logEntries.create", onProject) && build.log.push(...lines);
    const fail = (detail: string) => {
      log("ERROR", `ERROR: ${detail}`);
      return Object.assign(build, { status: "FAILURE", failureInfo: { detail } });
    };
    const option = (name: string) =>
      build.args.find((arg) => arg.startsWith(`--${name}=`))?.slice(name.length + 3) ?? "";

    const { bucket, object } = build.source.storageSource;
    if (may("storage.objects.get", { kind: "bucket", name: bucket })) build.context = read(`gs://${bucket}/${object}`);
    if (!build.context) return fail("error fetching storage source");
    const pretence = pretendToBuild(build.context, option("file").replace(/^\.\//, ""));
    log(...pretence.log);
    if (pretence.ending === "hangs") return Object.assign(build, { status: "WORKING" });
    if (pretence.ending === "fails") return fail("build step 0 failed: step exited with non-zero status: 1");
    const [name = ""] = build.images;
    if (name !== option("tag")) return fail(`failed to find the image ${name}`);
    const { registry: host, path } = parseReference(name);
    if (host !== `${region}-docker.pkg.dev` || !registry.permits(caller, "push", path)) return fail("push denied");
    log("PUSH", "DONE");
    return Object.assign(build, {
      status: "SUCCESS",
      results: { images: [{ name, digest: pretence.push(registry.store, name) }] },
    });
  }

  function named({ name }: { name: string }) {
    const build = all.find(({ id }) => name === `${location}/builds/${id}`);
    if (!build) throw new StatusError("NOT_FOUND", `There is no ${name}`);
    return build;
  }

  const methods = {
    CreateBuild: create,
    GetBuild(request: { name: string }, call: Call) {
      call.authorize("cloudbuild.builds.get", onProject);
      const build = named(request);
      const seen = { ...build };
      if (build.status === "QUEUED") work(build);
      return seen;
    },
    ListBuilds({ parent, filter }: { parent: string; filter: string }, call: Call) {
      call.authorize("cloudbuild.builds.list", onProject);
      const tag = /^tags="([^"]+)"$/.exec(filter)?.[1];
      if (!tag) throw invalid(`the stand-in cannot read the filter ${filter}`);
      return { builds: parent === location ? all.filter(({ tags }) => tags.includes(tag)) : [] };
    },
    CancelBuild(request: { name: string }, call: Call) {
      call.authorize("cloudbuild.builds.update", onProject);
      const build = named(request);
      if (!["QUEUED", "WORKING"].includes(build.status)) throw new StatusError("FAILED_PRECONDITION", "It has ended");
      build.log.push("CANCELLED");
      return Object.assign(build, { status: "CANCELLED" });
    },
  };
  const server = await serveGrpc(PACKAGE, { [`${PREFIX}.CloudBuild`]: methods }, options);
  const logging = await startLogging(project, (id) => all.find((build) => build.id === id)?.log ?? [], options);
  return { builds: { ...server, all }, logging };
}

function invalid(message: string) {
  return new StatusError("INVALID_ARGUMENT", message);
}

function substitute(arg: string) {
  return arg.replace(/\$(\$|\{?[A-Z_]\w*)/g, (found) => {
    if (found !== "$$") throw invalid(`key in the template "${found}" is not a valid built-in substitution`);
    return "$";
  });
}
