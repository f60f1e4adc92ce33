/** A dev server's folders as a crash would leave them, after one upload that ran and one that was rejected. */
import { join } from "node:path";
import { it } from "vitest";
import type { startDev } from "../../../local/dev/index.js";
import { until } from "../../dev/server.js";
import { tempFolder } from "../../support/folders.js";
import { pack } from "../history.js";
import { anonymous, COMMIT, filesIn, keep } from "./keep.js";

it("keeps a dev server's state", async () => {
  const folder = tempFolder({
    "in/data/all.csv": "id,path\na,a.bin\n",
    "in/data/a.bin": "content",
    "in/good.run.yaml":
      "{ pipeline: split, manifest: data/all.csv, encoder: bytes, trainPercent: 1, validationPercent: 0 }",
    "in/bad.run.yaml": "pipeline: nothing",
  });
  const built: { startDev: typeof startDev } = await import(join(process.cwd(), "dist/local/dev/index.js"));
  const places = { home: join(folder, "state"), inbox: join(folder, "in"), output: join(folder, "out") };
  const server = await built.startDev({ ...places, port: 0, workers: 1 });
  const requests = () => filesIn(join(folder, "state")).filter(({ uri }) => /\/req-\w+\.json$/.test(uri));
  await until(async () => {
    const { counts } = (await (await fetch(`${server.url}/api/runs`)).json()) as { counts: Record<string, number> };
    return counts.succeeded && counts.rejected && requests().every(({ text }) => text?.includes('"ended"'));
  });
  const files = filesIn(folder).map((file) => ({ ...file, text: file.text && anonymous(file.text) }));
  await server.close();
  keep(`${COMMIT}/dev.json.br`, pack(files));
});
