import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { startDev } from "../../local/dev/index.js";
import { tempFolder, writeFiles } from "../support/folders.js";
import { stored } from "./examples.js";
import { type Change, filesAfter } from "./history.js";

/** The inbox is left out: its files would have new times, and so be new uploads. */
async function serve(files: Change[], folder = tempFolder()) {
  const here = files.map((file) => ({ ...file, text: file.text?.replaceAll("/project", folder) }));
  for (const part of ["state", "out"]) writeFiles(join(folder, part), filesAfter(here, `/${part}`));
  const places = { home: join(folder, "state"), inbox: join(folder, "in"), output: join(folder, "out") };
  const server = await startDev({ ...places, port: 0 });
  onTestFinished(server.close);
  return async (path: string) => JSON.parse(await (await fetch(server.url + path)).text());
}

export function describeServerState() {
  describe.for(stored<Change[]>("dev"))("the dev server's state that %s stored", ([, files]) => {
    const run = files.flatMap(({ uri }) => /^\/state\/runs\/(\w+)\/run\.json$/.exec(uri)?.[1] ?? []).join();
    const uriOf = (pattern: RegExp) => files.find(({ uri }) => pattern.test(uri))?.uri ?? "";
    const withNewer = (uri: string) => [...files, { uri, text: '{"format":99}' }];

    it("shows its runs, with their steps, files and log, and its events", async () => {
      const get = await serve(files);
      expect((await get("/api/runs")).counts).toEqual({ succeeded: 1, rejected: 1 });
      const { traces, outcome, files: results } = await get(`/api/runs/${run}`);
      expect(outcome.counts).toMatchObject({ rows: 1, used: 1 });
      expect(traces[0].steps).toContainEqual(expect.objectContaining({ name: "split-assign-splits" }));
      expect(results).toContainEqual(expect.objectContaining({ url: `/files/${run}/report.html` }));
      expect((await get(`/api/runs/${run}/log`)).entries).toContainEqual(expect.objectContaining({ run }));
      const events: Array<{ event: string }> = await get("/api/events");
      expect(events.map(({ event }) => event).sort()).toEqual(["finished", "rejected", "started"]);
    });

    it.for([/server\.json/, /events\.json/, /inbox\.json/])("stops a server if %s is newer", async (pattern) => {
      const [uri, folder] = [uriOf(pattern), tempFolder()];
      await expect(serve(withNewer(uri), folder)).rejects.toMatchObject({ code: "newer-format" });
      expect(readFileSync(join(folder, uri), "utf8")).toBe('{"format":99}');
    });

    it.for([/\/run\.json/, /outcome\.json/, /\/runs\/.*\/\d+\.json/, /trainyard-manifest/])(
      "names %s on the run's page if it is newer, and still lists the rest",
      async (pattern) => {
        const uri = files.findLast((one) => pattern.test(one.uri) && !/scratch|stages|steps/.test(one.uri))?.uri ?? "";
        const get = await serve(withNewer(uri));
        expect((await get("/api/runs")).counts).toMatchObject({ rejected: 1 });
        expect(await get(`/api/runs/${run}`)).toMatchObject({
          message: expect.stringContaining(`${uri} is from a newer`),
        });
      },
    );
  });
}
