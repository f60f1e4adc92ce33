import { expect, test } from "vitest";
import type { TrainyardArgs } from "../../../infra/index.js";
import { csvOf, playlists, stylesOf } from "../../embeddings/support.js";
import { ANALYST, ARCHIVE, kinds, OUTPUT, RESULTS, type Stage } from "../stage.js";

/** A busy machine must not fail the latency gate. */
const SMALL = { minItemFrequency: 2, dimensions: 8, evalMaxLatency: 60 };
const REQUEST = { pipeline: "embeddings", ...SMALL };
const PLAYS = "bq://survey.vw_item_groups";

export const embeddingsStack: Partial<TrainyardArgs> = {
  presets: { embeddings: { songs: { ...SMALL, itemNames: `${ARCHIVE}/titles.csv` } } },
  schedules: { plays: { cron: "0 4 * * *", request: { ...REQUEST, source: PLAYS, out: "plays", method: "pmi-als" } } },
};

export function embeddings(stage: Stage) {
  async function ask(name: string, path: string, body?: object) {
    const url = stage.cloud.graph.endpoints[`embeddings-${name}`] ?? "";
    const reply = await stage.cloud.functions.call({
      ...{ url: url + path, method: body ? "POST" : "GET", body: body && JSON.stringify(body) },
      ...{
        token: { caller: ANALYST, audience: url },
        isExternal: true,
        headers: { "content-type": "application/json" },
      },
    });
    return { status: reply.status, ...JSON.parse(reply.body) };
  }
  const likeOne = (model: string) =>
    ask("match", `/v1/models/${model}/versions/current:predict`, { instances: [{ query: "1-0 1-1", show: 3 }] });

  function current(events: Awaited<ReturnType<Stage["after"]>>, out: string) {
    expect(events.at(-1), JSON.stringify(events.at(-1))).toMatchObject({ event: "finished" });
    const { version } = JSON.parse(stage.text(`${out}/models/current.json`));
    const manifest = JSON.parse(stage.text(`${out}/models/${version}/manifest.json`));
    expect(manifest.run).toBe(events.at(-1)?.run);
    return manifest;
  }

  test("a dropped file is served, and the same instance serves the next one", async () => {
    const out = `${OUTPUT}/embeddings/songs`;
    stage.cloud.storage.put(`${ARCHIVE}/titles.csv`, "id,title\n1-2,Second\n");
    expect(await likeOne("songs")).toMatchObject({ status: 404, code: "no-version" });

    const { gates } = current(await stage.drop("embeddings/songs/plays.csv", csvOf(playlists())), out);

    expect(gates).toContainEqual(expect.objectContaining({ name: "load", passed: true }));
    expect(stage.text(`${out}/report.html`)).toContain("Second");
    const first = await likeOne("songs");
    expect([first.version, stylesOf(first.predictions[0].matches)]).toEqual(["v1", ["1"]]);
    const { predictions } = await ask("lookup", "/v1/models/songs:predict", { instances: [["0-0", "x"]] });
    const stored = stage.text(`${out}/models/v1/embeddings.csv`).split("\n")[0]?.split(",").slice(1) ?? [];
    expect(predictions).toEqual([{ vector: stored.map((text) => expect.closeTo(Number(text), 6)), unknown: ["x"] }]);

    current(await stage.drop("embeddings/songs/plays.csv", csvOf(playlists({ lists: 180 }))), out);

    expect(await ask("match", "/v1/models/songs")).toMatchObject({ status: 200, version: "v2" });
  });

  test("a schedule trains on a table in BigQuery, and again only when it has changed", async () => {
    const rows = playlists().map(({ grp, item }) => ({ group_Id: grp, item_Id: item }));
    await stage.cloud.bigquery.putRows("survey.vw_item_groups", rows);

    const { run } = current(await stage.after(() => stage.cloud.fire("schedule-plays")), `${OUTPUT}/embeddings/plays`);

    expect(stylesOf((await likeOne("plays")).predictions[0].matches)).toEqual(["1"]);
    expect(await stage.after(() => stage.cloud.fire("schedule-plays"))).toMatchObject([{ run, reused: true }]);
  });

  test("a message for bqml is told of the missing reservation, and with one it pays once for each fit", async () => {
    const { cloud } = stage;
    const out = `${RESULTS}/bqml`;
    const trained = () =>
      cloud.bigquery.jobs.filter(
        ({ jobReference, status }) => jobReference.jobId.includes("_model_") && !status.errorResult,
      );
    cloud.storage.put(`${RESULTS}/plays.csv`, csvOf(playlists()));
    cloud.storage.put(`${OUTPUT}/titles.csv`, "id,title\n1-2,Second\n");
    const request = {
      ...REQUEST,
      source: `${RESULTS}/plays.csv`,
      itemNames: `${OUTPUT}/titles.csv`,
      out,
      method: "bqml",
    };

    cloud.faults.noReservation = true;
    const refused = await stage.publish(request);
    for (const job of trained()) await job.finish();
    cloud.faults.noReservation = false;
    const events = await stage.publish(request);

    expect(refused.at(-1)).toMatchObject({ event: "failed", error: { code: "no-reservation" } });
    expect(kinds(events)).toEqual(["started", "finished"]);
    expect(current(events, out).metrics.lift).toBeGreaterThan(1.5);
    expect(trained()).toHaveLength(2);
    for (const name of ["match", "lookup"]) {
      expect(await ask(name, "", { model: out, instances: ["1-0"] })).toMatchObject({ status: 200, version: "v1" });
    }
  });
}
