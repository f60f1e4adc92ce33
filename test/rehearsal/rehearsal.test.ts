/** The scenarios share one deployment, so that each function starts once and the last tests can see all that was used. */
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import type { GraphBinding } from "../support/graph.js";
import { automl } from "./scenarios/automl.js";
import { component, componentStack } from "./scenarios/component.js";
import { embeddings, embeddingsStack } from "./scenarios/embeddings.js";
import { endpoint } from "./scenarios/endpoint.js";
import { mistakes } from "./scenarios/mistakes.js";
import { outages } from "./scenarios/outages.js";
import { rejections } from "./scenarios/rejections.js";
import { shuffle, shuffleStack } from "./scenarios/shuffle.js";
import { sources } from "./scenarios/sources.js";
import { split, splitStack } from "./scenarios/split.js";
import { triggers } from "./scenarios/triggers.js";
import { Stage } from "./stage.js";

/** Who holds which role for work that only Google does, and that no stand-in imitates. */
const GOOGLES_OWN = [
  /^trainyard-build@\S+ roles\/(logging.logWriter|artifactregistry.writer|storage.objectViewer) /,
  /@gcp-sa-aiplatform\S+ roles\/aiplatform.serviceAgent /,
  // Used only for a dead letter, which the scenarios bring about on one subscription.
  /@gcp-sa-pubsub\S+ roles\/pubsub.subscriber /,
];

// Whichever test comes first starts some twenty processes.
vi.setConfig({ testTimeout: 900_000, hookTimeout: 900_000 });

const stage = new Stage();
beforeAll(() => stage.open(componentStack, splitStack, embeddingsStack, shuffleStack));
afterAll(() => stage.close());
afterEach(() => {
  stage.cloud.faults = {};
  expect(stage.cloud.iam.refusals.splice(0), "calls that IAM refused").toEqual([]);
});

const called = new Set<string>();

/** A pipeline's scenarios start from no instances, which keeps the number of processes down. */
function rehearse(name: string, scenarios: () => void) {
  describe(name, () => {
    afterAll(async () => {
      for (const entryPoint of stage.cloud.functions.instances.keys()) called.add(entryPoint);
      await stage.cloud.functions.scaleToZero();
    });
    scenarios();
  });
}

rehearse("images", () => {
  describe("triggers", () => triggers(stage));
  describe("sources and backbones", () => sources(stage));
  describe("AutoML", () => automl(stage));
  describe("the predict endpoint", () => endpoint(stage));
  describe("rejections", () => rejections(stage));
  describe("outages", () => outages(stage));
  describe("mistakes in the stack", () => mistakes(stage));
});
rehearse("component", () => component(stage));
rehearse("split", () => split(stage));
rehearse("embeddings", () => embeddings(stage));
rehearse("shuffle", () => shuffle(stage));

describe("after all the scenarios", () => {
  const inWords = ({ member, role, on }: GraphBinding) => `${member.split(":")[1]} ${role} ${on.kind} ${on.name}`;

  test("every binding has been used, apart from those for Google's own work", () => {
    const unused = stage.cloud.iam.unused().map(inWords);

    expect(unused.filter((binding) => !GOOGLES_OWN.some((pattern) => pattern.test(binding)))).toEqual([]);
  });

  test("no binding could be replaced by a narrower role", () => {
    expect(stage.cloud.iam.tooWide().map(inWords)).toEqual([]);
  });

  test("every function has been called", () => {
    const deployed = stage.cloud.graph.all("Function").map(({ inputs }) => inputs.buildConfig.entryPoint);

    expect([...called].sort()).toEqual(deployed.sort());
  });
});
