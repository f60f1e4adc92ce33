/** An index with a graph, which a run builds only for far more items than an example can hold. */
import { expect, it } from "vitest";
import { buildIndex } from "../../../functions/embeddings/search/index.js";
import { FolderObjects } from "../../../local/adapters/folders/index.js";
import { tempFolder } from "../../support/folders.js";
import { pack } from "../history.js";
import { COMMIT, filesIn, keep } from "./keep.js";

it("keeps an index of points along an arc, ever further apart", async () => {
  const folder = tempFolder();
  const ids = Array.from({ length: 500 }, (_none, at) => `p${at}`);
  const angles = ids.map((_id, at) => 0.005 * at + 0.000005 * at ** 2);
  const values = Float32Array.from(angles.flatMap((angle) => [Math.cos(angle), Math.sin(angle)]));
  const options = { minRecall: 0.9, seed: 0, threads: 1, exactUpTo: 0 };
  const built = await buildIndex(new FolderObjects(), folder, ids, { count: 500, dimensions: 2, values }, options);
  expect(built.kind).toBe("usearch");
  keep(`${COMMIT}/graph.json.br`, pack(filesIn(folder)));
});
