import { beforeAll, expect, test } from "vitest";
import { stackSettings } from "../../shared/settings/stack.js";
import { type Graph, stackGraph } from "../support/graph.js";
import { identityOf, inputsOf, rolesOf, toyFunction, withToy } from "./toy.js";

const BUILDER = "trainyard-image-builder@test-project.iam.gserviceaccount.com";

const toy = withToy([
  toyFunction("step", "looker", { uses: ["containers"] }),
  toyFunction("step", "pusher", { uses: ["containers", "engines"], pushesImages: true }),
  toyFunction("step", "starter", { uses: ["builds"] }),
]);

let graph: Graph;
let without: Graph;
beforeAll(async () => {
  graph = await stackGraph({ pipelines: ["toy"], readBuckets: ["read-me"] }, toy);
  without = await stackGraph({ pipelines: ["images"] }, toy);
});

test.each([
  ["looker", ["artifactregistry.reader components"]],
  ["pusher", ["artifactregistry.writer components"]],
  [
    "starter",
    [
      "cloudbuild.builds.editor project",
      "iam.serviceAccountUser image-builder@test-project.iam.gserviceaccount.com",
      "logging.viewer project",
      "storage.objectUser builds",
    ],
  ],
])("%s gets exactly what it declares", (name, roles) => {
  expect(rolesOf(graph, identityOf(graph, name))).toEqual(roles);
});

test("a Dockerfile's build can read its context, push to the one repository and log, and nothing else", () => {
  expect(rolesOf(graph, `serviceAccount:${BUILDER}`)).toEqual([
    "artifactregistry.writer components",
    "logging.logWriter project",
    "storage.objectViewer builds",
  ]);
});

test("the settings name the repository, the bucket and the account that the stack makes", () => {
  expect(graph.settings.images).toEqual({
    registry: "us-central1-docker.pkg.dev",
    path: "test-project/trainyard-components",
    bucket: "test-project-trainyard-builds",
    builder: BUILDER,
  });
  expect(inputsOf(graph, "Account", "trainyard-image-builder").accountId).toBe("trainyard-image-builder");
  expect(inputsOf(graph, "Bucket", "test-project-trainyard-builds").lifecycleRules).toEqual([
    { action: { type: "Delete" }, condition: { age: 2 } },
  ]);
  expect(graph.all("Repository").find(({ name }) => name === "trainyard-components")).toMatchObject({
    inputs: { format: "DOCKER", location: "us-central1" },
    options: { protect: true },
  });
});

test("the right to act as the builder is granted only once the builder exists", () => {
  const grant = graph.resources.find(({ inputs }) => inputs.role === "roles/iam.serviceAccountUser");
  expect(grant?.options.dependsOn).toContain("gcp:serviceaccount/account:Account::trainyard-image-builder");
});

test("a stack that builds no images has none of this", () => {
  expect(JSON.stringify(without.resources)).not.toMatch(/components|image-builder|trainyard-builds/);
});

test("a settings file from before there were images still opens", () => {
  const buckets = { inbox: "i", state: "s", scratch: "c", output: "o" };
  const saved = { project: "p", region: "r", name: "trainyard", pipelines: ["images"], buckets, dataset: "d" };
  expect(stackSettings.parse(saved)).toMatchObject(saved);
});

test("the staging bucket cannot be opened to requests", async () => {
  const args = { pipelines: ["toy"], readBuckets: ["test-project-trainyard-builds"] };
  await expect(stackGraph(args, toy)).rejects.toThrow("one of the stack's own buckets");
});
