/** What a reader of a destination may rely on at every instant, whatever is going on. */
import { baseName, join, parent } from "../../shared/locations/index.js";
import type { ObjectReader } from "../../shared/ports/objects.js";
import { type ListedFile, MANIFEST_NAME } from "../../shared/runs/manifest.js";

export async function brokenPromises(objects: ObjectReader, root: string): Promise<string[]> {
  const problems: string[] = [];
  const json = async (uri: string) => JSON.parse((await objects.read(uri)).toString());
  const mustList = async (uri: string, files: ListedFile[]): Promise<void> => {
    for (const { path, size } of files) {
      if ((await objects.stat(join(parent(uri), path)))?.size !== size)
        problems.push(`${uri} lists ${path}, which is not there`);
    }
  };
  for await (const { uri } of objects.list(root)) {
    if (
      baseName(uri) === MANIFEST_NAME ||
      baseName(uri).startsWith(".trainyard-manifest.") ||
      /\/models\/v\d+\/manifest\.json$/.test(uri)
    )
      await mustList(uri, (await json(uri)).files);
    if (!uri.endsWith("/models/current.json")) continue;
    const manifest = join(parent(uri), String((await json(uri)).version), "manifest.json");
    if (!(await objects.stat(manifest))) problems.push(`${uri} names an unfinished version`);
    else if ((await json(manifest)).gates.some(({ passed }: { passed: boolean }) => !passed))
      problems.push(`${uri} names a refused version`);
  }
  return problems;
}
