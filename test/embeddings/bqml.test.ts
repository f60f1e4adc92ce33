import { describe, expect, it } from "vitest";
import { z } from "zod";
import { advance } from "../../functions/embeddings/training/bqml.js";
import { readVectors } from "../../functions/embeddings/training/stored.js";
import { collect } from "../../shared/collections/index.js";
import type { Context } from "../../shared/define/functions.js";
import { sql, table } from "../../shared/ports/warehouse.js";
import { bigQuery, REGION } from "../gcp/bigquery-support.js";
import { MemoryObjects } from "../simulation/memory-objects.js";
import type { BigQueryOptions } from "../stand-ins/bigquery/index.js";
import type { Job } from "../stand-ins/bigquery/jobs.js";

const isModel = ({ configuration }: Job) => configuration.query?.query.includes("CREATE OR REPLACE MODEL");

async function stack(options: Partial<BigQueryOptions> = {}) {
  const { warehouse, standIn } = await bigQuery(options);
  await standIn.putTable(
    "scratch.scores",
    "FROM (VALUES (0, 0, 2), (0, 1, 1), (1, 0, 1), (1, 1, 3)) t(item1, item2, score)",
  );
  const objects = new MemoryObjects(() => 0);
  const context = { objects, warehouse, settings: { state: "/state" } } as unknown as Context<"warehouse">;
  const call = (execution = "first") =>
    advance({ key: "abc", execution, items: 2, dimensions: 3, makeScores: async () => "scores" }, context);
  async function finish(execution?: string) {
    for (;;) {
      const uri = await call(execution);
      if (uri) return readVectors(objects, uri);
    }
  }
  return { warehouse, standIn, call, finish, paid: () => standIn.jobs.filter(isModel) };
}

describe("training by BigQuery ML", () => {
  it("trains as the original does, and adds up each item's two sides in the order of their factors", async () => {
    const { finish, paid, warehouse } = await stack();

    const { values, biases } = await finish();

    expect(paid()).toMatchObject([
      { configuration: { labels: { trainyard: "model" } }, jobReference: { location: REGION } },
    ]);
    expect(paid()[0]?.configuration.query?.query).toMatch(/'IMPLICIT', NUM_FACTORS = 3,.*WALS_ALPHA = 1,/s);
    const weights = sql`SELECT SUM(w.weight) AS total FROM ${table("model_abc_1")}, UNNEST(factor_weights) AS w
      GROUP BY feature, w.factor ORDER BY feature, w.factor`;
    const totals = await collect(warehouse.query(weights, z.object({ total: z.number() })));
    expect([...values]).toEqual(totals.map(({ total }) => expect.closeTo(total, 5)));
    expect([...biases]).toEqual([0, 1]);
  });

  it("pays once, though calls overlap, a reply is lost and another run asks later", async () => {
    let lost = 0;
    const { call, finish, paid, standIn } = await stack({
      losesReply: (_call, id) => id.includes("model_abc") && lost++ === 0,
    });

    await Promise.all([call(), call(), call("second")]);
    const first = await finish("second");
    standIn.expireModels();

    expect(await finish("third")).toEqual(first);
    expect(paid()).toHaveLength(1);
    expect(lost).toBeGreaterThan(0);
  });

  it("explains a missing reservation, and tries again only for a later execution", async () => {
    let hasOne = false;
    const { finish, paid } = await stack({ hasReservation: () => hasOne });
    const refusal = {
      kind: "permanent",
      code: "no-reservation",
      fix: expect.stringContaining(`reservation in ${REGION}`),
    };

    await expect(finish()).rejects.toMatchObject(refusal);
    hasOne = true;
    await expect(finish()).rejects.toMatchObject(refusal);

    expect((await finish("second")).count).toBe(2);
    expect(paid()).toHaveLength(2);
  });

  it("gives up after three jobs have failed for a passing reason", async () => {
    const { finish, paid } = await stack({ failsJob: (job) => (isModel(job) ? "backendError" : undefined) });

    await expect(finish()).rejects.toMatchObject({ kind: "permanent", code: "training-failed" });
    expect(paid()).toHaveLength(3);
  });

  it("trains again if an abandoned model expired before its weights were read", async () => {
    const { call, finish, paid, standIn } = await stack();
    await call();
    await paid()[0]?.finish();
    standIn.expireModels();

    expect((await finish("second")).count).toBe(2);
    expect(paid()).toHaveLength(2);
  });
});
