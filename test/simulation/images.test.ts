import "./serial.js";
import "./remembered-pictures.js";
import sharp from "sharp";
import { expect } from "vitest";
import { images } from "../../functions/images/pipeline.js";
import { draw, seeded } from "../images/model/drawings.js";
import { classifier, network } from "../images/model/networks.js";
import type { Scenario } from "./simulate.js";
import { describeUnderFaults, itMetEveryFault } from "./suite.js";

const SIZE = 48;
const request = {
  pipeline: "images",
  out: "/output/result",
  minImagesPerClass: 4,
  maxImagesPerClass: 6,
  evaluationImages: 2,
};
const training = { ...request, source: "/source/photos", backbone: "/source/backbone.onnx" };
const common = { pipelines: [images], paidFor: /^\/state\/jobs\/.*\/job\.json$/ };

/** Pictures of two classes, by their path under `root`. */
async function pictures(root: string, each: number): Promise<Record<string, Buffer>> {
  const random = seeded(1);
  const files: Record<string, Buffer> = {};
  for (const label of ["red", "blue"] as const) {
    for (let number = 0; number < each; number++) {
      const raw = { width: SIZE, height: SIZE, channels: 3 } as const;
      files[`${root}/${label}/${number}.jpg`] = await sharp(draw(label, SIZE, random), { raw })
        .jpeg()
        .toBuffer();
    }
  }
  return files;
}

async function folder(each: number): Promise<Scenario["objects"]> {
  return { ...(await pictures(training.source, each)), [training.backbone]: await network(classifier) };
}

describeUnderFaults(
  "images from a folder with a duplicate and a broken file",
  async () => {
    const objects = await folder(5);
    objects["/source/photos/red/copy.jpg"] = objects["/source/photos/red/0.jpg"] ?? "";
    objects["/source/photos/blue/broken.jpg"] = "not a picture";
    return { ...common, objects, requests: [training] };
  },
  {
    seeds: 6,
    passes: ["a worker dies before", "a worker dies after"],
    check({ result }) {
      expect(result["request 0"]).toMatchObject({ outcome: { status: "succeeded", counts: { rows: 12, used: 10 } } });
      expect(result["paid for"]).toHaveLength(1);
    },
  },
);

describeUnderFaults(
  "images from a web catalog with failures",
  async () => {
    const host = "https://photos.example";
    const served = await pictures(host, 10);
    const rows = Object.keys(served).map((url) => `${url},${url.split("/")[3]}`);
    const web = {
      ...served,
      [`${host}/red/1.jpg`]: 404,
      [`${host}/red/2.jpg`]: 403,
      [`${host}/blue/3.jpg`]: Buffer.from("<html>"),
    };
    const objects = { "/source/catalog.csv": ["file,label", ...rows].join("\n") };
    return {
      ...common,
      web,
      objects,
      requests: [{ ...request, source: "/source/catalog.csv", maxImagesPerClass: 9, trainer: "none" }],
    };
  },
  {
    seeds: 6,
    passes: [],
    check({ result }) {
      expect(result["request 0"]).toMatchObject({
        outcome: { counts: { used: 17, leftOut: { "not-found": 1, refused: 1 } } },
      });
    },
  },
);

describeUnderFaults(
  "images with one set of settings and then another, into one folder",
  async () => ({
    ...common,
    objects: await folder(9),
    requests: [training, { ...training, seed: 1, maxImagesPerClass: 5 }],
  }),
  {
    seeds: 6,
    passes: [],
    check({ result, world }) {
      expect(result["request 1"]).toMatchObject({ outcome: { outputs: { version: "v2" } } });
      expect(result["paid for"]).toHaveLength(2);
      expect(
        world.writes.some(({ operation, location }) => operation === "delete-if" && location.endsWith(".jpg")),
      ).toBe(true);
    },
  },
);

describeUnderFaults(
  "an AutoML model that is deployed, and then replaced by another",
  async () => {
    const automl = { pipeline: "images", source: "gs://inbox/photos", out: "gs://output/result", trainer: "automl" };
    const deployed = { ...automl, minImagesPerClass: 10, deploy: true };
    const objects = await pictures(automl.source, 11);
    return { pipelines: [images], stack: {}, objects, requests: [deployed, { ...deployed, maxImagesPerClass: 10 }] };
  },
  {
    seeds: 3,
    passes: [],
    check({ result, world }) {
      expect(result["request 1"]).toMatchObject({ outcome: { status: "succeeded", outputs: { version: "v2" } } });
      const model = ["dataset", "import", "job"];
      expect(result["paid for"]).toEqual([...model, "endpoint", "deployment", ...model, "deployment", "undeployment"]);
      expect([...world.vertex.endpoints.values()]).toMatchObject([{ deployed: [{ model: "models/1" }] }]);
    },
  },
);

itMetEveryFault({ web: true });
