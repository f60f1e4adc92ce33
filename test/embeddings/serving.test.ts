import { describe, expect, it } from "vitest";
import { buildIndex, openIndex } from "../../functions/embeddings/search/index.js";
import { lookup } from "../../functions/embeddings/steps/lookup.js";
import { match } from "../../functions/embeddings/steps/match.js";
import type { Context, Endpoint, Service } from "../../shared/define/functions.js";
import { serveEndpoint } from "../../shared/define/serve.js";
import { publishVersion } from "../../shared/registry/index.js";
import { rollBack } from "../../shared/registry/promote.js";
import { MemoryObjects } from "../simulation/memory-objects.js";
import { itSurvivesFuzzing } from "../support/fuzz.js";

const SHOP = { "whole milk": [4, 0], butter: [4, 3], "007": [0, 2], "7": [-1, 0], caf\u00e9: [-3, -4] };
let stores = 0;

async function server() {
  const objects = new MemoryObjects(() => 0);
  // Open versions outlive a test, so each has a bucket of its own.
  const settings = { stack: { buckets: { output: `output-${++stores}` } } };
  const out = `gs://${settings.stack.buckets.output}/embeddings/shop`;
  async function publish(items: Record<string, number[]>, passed = true) {
    const [ids, values] = [Object.keys(items), Float32Array.from(Object.values(items).flat())];
    const vectors = { count: ids.length, dimensions: 2, values };
    const { files } = await buildIndex(objects, "/built", ids, vectors, { minRecall: 0.8, seed: 0 });
    await publishVersion(objects, out, {
      ...{ key: JSON.stringify(items), pipeline: "embeddings", run: "r", created: new Date(0).toISOString() },
      ...{ inputs: {}, metrics: { index: "exact" }, judge: () => [{ name: "test", passed, detail: "" }] },
      files: Object.fromEntries(files.map((name) => [name, `/built/${name}`])),
    });
  }
  const context = { objects, settings, log: { write() {} } } as unknown as Context<Service>;
  const send = (
    endpoint: Endpoint,
    body: unknown,
    path = "/v1/models/shop/versions/current:predict",
    method = "POST",
  ) => serveEndpoint(endpoint, body, context, { method, path });
  await publish(SHOP);
  return { objects, out, publish, send };
}

function idsIn({ body }: { body: unknown }) {
  return match.output.parse(body).predictions.map(({ matches }) => matches.map(({ id }) => id));
}

describe("the match endpoint", () => {
  it("answers every instance, in the original's shape or as a list, without the query's own items", async () => {
    const { send } = await server();
    const instances = [
      { query: "butter 007", show: 1 },
      { ids: ["whole milk", "soap"], show: "2" },
      { query: "whole milk", show: "lots" },
      { query: "soap" },
      { query: " cafe\u0301", show: 0 },
      [7],
    ];

    const reply = await send(match, { instances });

    expect(idsIn(reply)).toEqual([
      ["whole milk"],
      ["butter", "007"],
      ["butter", "007", "café", "7"],
      [],
      ["7"],
      ["café", "007", "butter", "whole milk"],
    ]);
    const { version, predictions } = match.output.parse(reply.body);
    expect(version).toBe("v1");
    expect(predictions.map(({ unknown }) => unknown.join())).toEqual(["", "soap", "", "soap", "", ""]);
    expect(predictions[1]?.matches[0]?.score).toBeCloseTo(0.8, 6);
  });

  it("gives at most a thousand matches", async () => {
    const { send, publish } = await server();
    await publish(Object.fromEntries(Array.from({ length: 1100 }, (_, at) => [`i${at}`, [1, at]])));
    expect(idsIn(await send(match, { instances: [{ query: "i0", show: 1e9 }] }))[0]).toHaveLength(1000);
  });

  it("serves a new version, and a rollback, from the next call, but never a refused one", async () => {
    const { send, publish, objects, out } = await server();
    const ask = async (path?: string) =>
      idsIn(await send(match, { instances: [{ query: "butter", show: 1 }] }, path)).join();
    expect(await ask()).toBe("whole milk");

    await publish({ butter: [1, 0], jam: [1, 1] });
    await publish({ butter: [1, 0], tar: [1, 1] }, false);
    expect(await ask()).toBe("jam");
    expect(await ask("/v1/models/shop/versions/v1:predict")).toBe("whole milk");

    await rollBack(objects, out);
    expect(await ask()).toBe("whole milk");
  });

  it("says whether a model is ready, and takes its name from the body too", async () => {
    const { send } = await server();
    expect(await send(match, {}, "/v1/models/shop/versions/1", "GET")).toMatchObject({
      status: 200,
      body: { version: "v1" },
    });
    expect(await send(match, { model: "shop", instances: ["butter"] }, "/")).toMatchObject({ status: 200 });
  });

  const one = { instances: ["butter"] };
  it.each<[number, RegExp, unknown, string?, string?]>([
    [400, /instances/, {}],
    [400, /instances/, { instances: null }],
    [400, /instances/, { instances: [] }],
    [400, /empty|one id or more/, { instances: [{ query: " " }] }],
    [400, /instances\[0\]/, { instances: [{ ids: [1e20] }] }],
    [400, /Name the model/, one, "/"],
    [404, /no vector for "soap", "tar"/, { instances: ["soap tar"] }],
    [404, /Nothing has been published/, one, "/v1/models/other:predict"],
    [404, /v9/, one, "/v1/models/shop/versions/v9:predict"],
    [404, /Nothing is served/, one, "/v2/things"],
    [405, /GET/, {}, "/v1/models/shop:predict", "GET"],
  ])("answers %i with %s", async (status, message, ...call) => {
    const { send } = await server();
    expect(await send(match, ...call)).toMatchObject({ status, body: { message: expect.stringMatching(message) } });
  });
});

it("the lookup gives the mean of the known ids' vectors, and names the others", async () => {
  const { send } = await server();
  expect((await send(lookup, { instances: ["butter 007 soap", ["whole milk"]] })).body).toEqual({
    version: "v1",
    predictions: [
      { vector: [2, 2.5], unknown: ["soap"] },
      { vector: [4, 0], unknown: [] },
    ],
  });
});

it.each([
  ["instances", Array(1001).fill("7"), /up to 1,000 instances/],
  ["ids in a list", [{ ids: Array(10_001).fill(null) }], /10,000 ids/],
  ["ids in a text", ["7 ".repeat(10_001)], /over 10,000 ids/],
])("refuses a call with too many %s", async (_title, instances, message) => {
  const { send } = await server();
  expect(await send(match, { instances })).toMatchObject({
    status: 400,
    body: { message: expect.stringMatching(message) },
  });
});

describe("damage", () => {
  let served: Awaited<ReturnType<typeof server>>;

  itSurvivesFuzzing("the endpoints' bodies", {
    async samples() {
      served = await server();
      return ['{"model":"shop","version":"1","instances":[{"query":"butter 7","show":3},{"ids":["007",7]},"7",["x"]]}'];
    },
    async parse(bytes) {
      const body = JSON.parse(bytes.toString());
      for (const endpoint of [match, lookup]) {
        expect([200, 400, 404]).toContain((await served.send(endpoint, body, "/")).status);
      }
    },
    isClear: (thrown) => thrown instanceof SyntaxError,
  });

  itSurvivesFuzzing("an index's description", {
    async samples() {
      served = await server();
      return [await served.objects.read("/built/index.json")];
    },
    async parse(bytes) {
      await served.objects.write("/built/index.json", bytes);
      expect([...(await openIndex(served.objects, "/built")).lookup(["butter"]).vector]).toEqual([4, 3]);
    },
  });
});
