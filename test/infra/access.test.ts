import { beforeAll, expect, test } from "vitest";
import { functionsFor, pipelines } from "../../functions/index.js";
import { type Graph, PROJECT_NUMBER, stackGraph } from "../support/graph.js";
import { identityOf, rolesOf, toyFunction, withToy } from "./toy.js";

const OWNERS = {
  readBuckets: ["read-me"],
  writeBuckets: ["write-me"],
  publicBuckets: ["open-to-all"],
  readDatasets: ["surveys", "other-project.census"],
  endpointCallers: ["group:field@example.org"],
};

const toy = withToy([
  toyFunction("step", "idle"),
  toyFunction("step", "reader", { reads: ["source", "state"] }),
  toyFunction("step", "twin", { reads: ["state", "inbox", "output", "source"] }),
  toyFunction("step", "writer", { reads: ["source"], writes: ["output", "scratch"] }),
  toyFunction("step", "loader", { reads: ["source"], writes: ["tables"], uses: ["warehouse"] }),
  toyFunction("step", "browser", { reads: ["source"], uses: ["warehouse"] }),
  toyFunction("step", "querier", { reads: ["tables"], uses: ["warehouse"] }),
  toyFunction("step", "watcher", { uses: ["executions"] }),
  toyFunction("step", "starter", { uses: ["executions", "bus"], startsExecutions: true, publishes: ["events"] }),
  toyFunction("step", "dealer", { uses: ["bus"], publishes: ["tasks"] }),
  toyFunction("step", "trainer", { uses: ["vertex"] }),
  toyFunction("task", "chore"),
  toyFunction("endpoint", "oracle"),
]);

const account = (name: string) => `serviceAccount:trainyard-${name}@test-project.iam.gserviceaccount.com`;
const agent = (api: string) => `serviceAccount:service-${PROJECT_NUMBER}@gcp-sa-${api}.iam.gserviceaccount.com`;
const viewer = (...buckets: string[]) => buckets.map((bucket) => `storage.objectViewer ${bucket}`);
const user = (...buckets: string[]) => buckets.map((bucket) => `storage.objectUser ${bucket}`);

let graph: Graph;
let real: Graph;
beforeAll(async () => {
  graph = await stackGraph({ ...OWNERS, pipelines: ["toy"] }, toy);
  real = await stackGraph(OWNERS);
});

test.each([
  ["idle", []],
  ["reader", viewer("inbox", "output", "read-me", "state", "write-me")],
  ["writer", [...user("output", "scratch", "write-me"), ...viewer("inbox", "read-me")]],
  [
    "loader",
    [
      "bigquery.dataEditor scratch",
      "bigquery.dataViewer other-project.census",
      "bigquery.dataViewer test-project.surveys",
      "bigquery.jobUser project",
      ...viewer("inbox", "output", "read-me", "write-me"),
    ],
  ],
  ["querier", ["bigquery.dataViewer scratch", "bigquery.jobUser project"]],
  ["watcher", ["workflows.viewer project"]],
  ["starter", ["pubsub.publisher events", "workflows.invoker project"]],
  ["dealer", ["pubsub.publisher chore"]],
  ["chore", ["pubsub.publisher chore"]],
  ["trainer", ["aiplatform.user project"]],
])("%s gets exactly what it declares", (name, roles) => {
  expect(rolesOf(graph, identityOf(graph, name))).toEqual(roles);
});

test("a function that reads the owner's tables may query them, if any are listed", async () => {
  expect(rolesOf(graph, identityOf(graph, "browser"))).toContain("bigquery.jobUser project");
  const unlisted = await stackGraph({ pipelines: ["toy"] }, toy);
  expect(rolesOf(unlisted, identityOf(unlisted, "browser"))).toEqual(viewer("inbox", "output"));
});

test("functions share an identity exactly when their grants are the same", () => {
  expect(identityOf(graph, "twin")).toBe(identityOf(graph, "reader"));
  const identities = new Set([...functionsFor(pipelines).keys()].map((name) => identityOf(real, name)));
  expect(new Set([...identities].map((member) => rolesOf(real, member).join())).size).toBe(identities.size);
});

test("each function can be called by its own kind of caller and no other", () => {
  const callers = {
    step: account("workflows"),
    task: account("push"),
    handler: account("push"),
    endpoint: "group:field@example.org",
  };
  for (const { name, kind } of functionsFor(pipelines).values()) {
    const bindings = real.bindings.filter(({ on }) => on.kind === "function" && on.name === `trainyard-${name}`);
    expect(bindings.map(({ member, role }) => [member, role])).toEqual([[callers[kind], "roles/run.invoker"]]);
  }
});

test("no role is basic, administrative or public, each has a reason, and none is granted twice", () => {
  for (const { member, role, reason } of real.bindings) {
    expect(role).toMatch(/^roles\/\w+(\.\w+)+$/);
    expect(role).not.toMatch(/admin|owner/i);
    expect(member).toMatch(/^(serviceAccount|group):\S+@/);
    expect(reason).toMatch(/\w+ \w+/);
  }
  const keys = real.bindings.map(({ member, role, on }) => `${member} ${role} ${on.kind} ${on.name}`);
  expect(new Set(keys).size).toBe(keys.length);
});

test("the build reads function sources and no other bucket", () => {
  const wide = real.bindings.filter(({ role, on }) => on.kind === "project" && role.startsWith("roles/storage."));
  expect(wide).toMatchObject([
    { member: account("build"), condition: expect.stringContaining("buckets/gcf-v2-sources-") },
  ]);
});

test("Pub/Sub's agent can forward dead letters from every push subscription", () => {
  expect(rolesOf(graph, agent("pubsub"))).toEqual([
    "pubsub.publisher dead-letters",
    "pubsub.serviceAgent project",
    ...["chore", "on-request", "on-upload", "reap-runs"].map((name) => `pubsub.subscriber ${name}`),
  ]);
});

test("only the build and Google's agents hold the roles that are marked as theirs", () => {
  const holders = new Set(graph.bindings.filter(({ agentsOnly }) => agentsOnly).map(({ member }) => member));
  expect(holders).toEqual(
    new Set([account("build"), ...["aiplatform", "cloudscheduler", "pubsub", "workflows"].map(agent)]),
  );
});

test("Vertex AI reads the state bucket, and is left out altogether when the monthly cap is 0", async () => {
  expect(rolesOf(graph, agent("aiplatform"))).toEqual(["aiplatform.serviceAgent project", ...viewer("state")]);
  const without = await stackGraph({ pipelines: ["toy"], monthlyMilliNodeHours: 0 }, toy);
  expect(JSON.stringify(without.resources)).not.toContain("aiplatform");
});
