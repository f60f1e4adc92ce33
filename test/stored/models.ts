import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readCheckpoint } from "../../functions/embeddings/maths/checkpoint.js";
import { openIndex } from "../../functions/embeddings/search/index.js";
import { FolderObjects } from "../../local/adapters/folders/index.js";
import { openEmbeddings } from "../../local/match.js";
import { listModels } from "../../local/models.js";
import { trainyard } from "../cli/trainyard.js";
import { tempFolder } from "../support/folders.js";
import { stored } from "./examples.js";
import { type Change, filesAfter, type History } from "./history.js";

export function describeModels() {
  describe.for(stored<History>("images"))("the image model that %s stored", ([, { changes }]) => {
    it("is listed, and tells red from blue", async () => {
      const folder = tempFolder({ ...filesAfter(changes, "/output"), ...filesAfter(changes, "/source") });
      expect(await listModels(join(folder, "result"))).toMatchObject([{ version: "v1", status: "current" }]);
      const photos = ["photos/red/0.jpg", "photos/blue/0.jpg"];
      const { stdout } = await trainyard(folder, ["predict", "result", ...photos, "--json", "--workers=1"]);
      expect(JSON.parse(stdout)).toMatchObject([
        { predictions: [{ label: "red" }, { label: "blue" }] },
        { predictions: [{ label: "blue" }, { label: "red" }] },
      ]);
    });
  });

  describe.for(stored<History>("embeddings"))("the embeddings that %s stored", ([, { changes }]) => {
    const files = filesAfter(changes, "/output/result");

    it("give each item the vector in their own CSV, and neighbours of its own style", async () => {
      const open = await openEmbeddings(tempFolder(files));
      const rows = String(files["models/v1/embeddings.csv"]).trim().split("\n");
      expect(rows).toHaveLength(30);
      for (const [id = "", ...vector] of rows.map((row) => row.split(","))) {
        expect(open.lookup([id]).vector).toEqual(vector.map((value) => expect.closeTo(Number(value), 5)));
        expect(open.match([id], { show: 3 }).matches.map((one) => one.id[0])).toEqual([id[0], id[0], id[0]]);
      }
    });

    it("have a checkpoint that is refused by name in a newer format", () => {
      const [saved] = Object.entries(filesAfter(changes, "/scratch")).filter(([path]) => path.endsWith(".checkpoint"));
      const newer = Buffer.from(saved?.[1].toString("latin1").replace(/"format":\d/, '"format":9') ?? "", "latin1");
      expect(() => readCheckpoint("any", newer, new Float32Array())).toThrow(/its checkpoint format is 9/);
    });
  });

  it.for(stored<Change[]>("graph"))("searches the graph that %s stored", async ([, files]) => {
    const index = await openIndex(new FolderObjects(), tempFolder(filesAfter(files, "")));
    expect(index.kind).toBe("usearch");
    expect(index.match(["p100"], 4).matches.map(({ id }) => id)).toEqual(["p99", "p101", "p98", "p102"]);
  });
}
