/** What a pipeline's last step lists for the commit: files that wait in scratch, and a version that it has published. */
import { join, within } from "../locations/index.js";
import { notFound, type ObjectContent } from "../ports/objects.js";
import { type Version, versionFolder, versionRecords } from "../registry/index.js";
import type { PlannedFile } from "./commit.js";
import type { ListedFile } from "./manifest.js";
import type { Run } from "./run.js";

/** Where a file waits for the commit. */
export function staged(run: Run, path: string): string {
  return join(run.scratch, "staged", path);
}

/** Writes a file that the commit is to move to `path` in the destination. */
export async function stage(run: Run, path: string, content: ObjectContent): Promise<PlannedFile> {
  await run.context.objects.write(staged(run, path), content);
  return alreadyStaged(run, path);
}

/** The same for a file that an earlier step wrote. */
export async function alreadyStaged(run: Run, path: string, from = staged(run, path)): Promise<PlannedFile> {
  return { path, from, size: await sizeOf(run, from) };
}

/** The files of a published version, without which a finished run is not reused. */
export function versionRequired(
  run: Run,
  out: string,
  published: Pick<Version, "version" | "gates" | "files">,
): Promise<ListedFile[]> {
  const own = published.files.map(({ path }) => join(versionFolder(out, published.version), path));
  const listed = async (uri: string): Promise<ListedFile> => ({
    path: within(out, uri) ?? uri,
    size: await sizeOf(run, uri),
  });
  return Promise.all([...own, ...versionRecords(out, published)].map(listed));
}

async function sizeOf({ context }: Run, uri: string): Promise<number> {
  const info = await context.objects.stat(uri);
  if (!info) throw notFound(uri);
  return info.size;
}
