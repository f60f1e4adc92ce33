import { join } from "../../../shared/locations/index.js";
import { loadGraphs } from "../../../shared/neighbours/index.js";
import { notFound, type ObjectReader } from "../../../shared/ports/objects.js";
import { bytesOf } from "../maths/checkpoint.js";
import { Cosines } from "../maths/cosines.js";
import { NO_USEARCH } from "./build.js";
import { changed, checkSealed, DESCRIPTION, description, GRAPH, IDS, type Seal, VECTORS } from "./files.js";
import { matcherOf } from "./matcher.js";
import { byGraph, exactly } from "./nearest.js";
import type { Matcher } from "./types.js";

export async function openIndex(objects: ObjectReader, folder: string): Promise<Matcher> {
  const stored = await description.read(objects, join(folder, DESCRIPTION));
  const read = (name: string, seal: Seal, into: ArrayBufferView): Promise<void> =>
    checkSealed(join(folder, name), seal, objects.stream(join(folder, name)), bytesOf(into));
  // The description has no checksum of its own, so no memory is set aside on its word alone.
  for (const [name, { bytes }] of [
    [IDS, stored.ids],
    [VECTORS, stored.vectors],
  ] as const) {
    const info = await objects.stat(join(folder, name));
    if (!info) throw notFound(join(folder, name));
    if (info.size !== bytes) throw changed(info.uri);
  }
  const text = Buffer.alloc(stored.ids.bytes);
  await read(IDS, stored.ids, text);
  const ids = JSON.parse(text.toString("utf8")) as string[];
  if (ids.length !== stored.count) throw changed(join(folder, DESCRIPTION));
  const cosines = await Cosines.open(stored, (values) => read(VECTORS, stored.vectors, values));

  const seal = stored.graph;
  const graphs = seal && (await loadGraphs());
  if (!graphs) return matcherOf({ kind: "exact", ids, warnings: seal ? [NO_USEARCH] : [] }, cosines, exactly(cosines));
  const uri = join(folder, GRAPH);
  const graph = await graphs.open(objects, uri, stored.dimensions, (content) => checkSealed(uri, seal, content));
  return matcherOf({ kind: "usearch", ids, warnings: [] }, cosines, byGraph(cosines, graph, seal.breadth));
}
