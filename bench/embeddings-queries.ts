import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sampleIndexes, seededRandom } from "../functions/embeddings/maths/random.js";
import { VECTORS } from "../functions/embeddings/search/files.js";
import { openIndex } from "../functions/embeddings/search/index.js";
import { FolderObjects } from "../local/adapters/folders/index.js";
import { type Figure, measure, medianOf, ROOT } from "./measure.js";

interface Peers {
  recall: number;
  peers: Array<{ name: string; recall: number; single: number; batched: number }>;
}

const QUERIES = 2000;
const perSecond = (rate: number): string => Math.round(rate).toLocaleString("en");

/** Ours is the whole of `match`, from an id to ids and scores. The peers go from a vector to positions. */
export async function queryFigures(version: string, python: string, folder: string): Promise<Figure[]> {
  const matcher = await openIndex(new FolderObjects(), version);
  const { ids, dimensions } = matcher;
  const queries = sampleIndexes(ids.length, QUERIES, seededRandom(1, "benchmark"), () => true);
  // With the query's own item, which the peers return, these make twenty.
  const ask = (item: number): Array<{ id: string }> => matcher.match([ids[item] as string], 19).matches;
  const positions = new Map(ids.map((id, item) => [id, item]));
  const answers = queries.map((item) => [item, ...ask(item).map(({ id }) => positions.get(id))]);
  const rate = await medianOf(5, async () => {
    const start = performance.now();
    for (const item of queries) ask(item);
    return (1000 * queries.length) / (performance.now() - start);
  });

  const file = join(folder, "answers.json");
  writeFileSync(file, JSON.stringify({ queries, answers }));
  const script = [join(ROOT, "bench/peers/ann_queries.py"), join(version, VECTORS), String(dimensions), file];
  const { recall, peers } = JSON.parse((await measure(python, script, folder)).stdout) as Peers;
  return [
    {
      name: `Recall at 20, ${matcher.kind}`,
      value: `${recall.toFixed(3)} against Faiss's exact search`,
      target: "at least 0.95",
      met: recall >= 0.95,
    },
    { name: "Queries a second, one thread", value: `${perSecond(rate)} singly` },
    ...peers.map((peer) => ({
      name: `  ${peer.name}, at recall ${peer.recall.toFixed(3)}`,
      value: `${perSecond(peer.single)} singly, ${perSecond(peer.batched)} in one batch`,
    })),
  ];
}
