/** What a pipeline's last step lists for the commit: files that wait in scratch, and a version that it has published. */
import { sha256 } from "../digest/index.js";
import { join, within } from "../locations/index.js";
import { notFound, type ObjectContent } from "../ports/objects.js";
import { type Version, versionFolder, versionRecords } from "../registry/index.js";
import type { PlannedFile } from "./commit.js";
import type { ListedFile } from "./manifest.js";
import type { Run } from "./run.js";

/**
 * Writes a file that the commit is to move to `path` in the destination. Attempts may overlap, so text waits under
 * its own hash. A stream cannot, and must give the same bytes in every attempt.
 */
export async function stage(run: Run, path: string, content: ObjectContent): Promise<PlannedFile> {
  const isWhole = typeof content === "string" || content instanceof Uint8Array;
  const from = join(run.scratch, "files", ...(isWhole ? [sha256(content).slice(0, 16)] : []), path);
  await run.context.objects.write(from, content);
  return alreadyStaged(run, path, from);
}

/** The same for a file that an earlier step left at `from`. */
export async function alreadyStaged(run: Run, path: string, from: string): Promise<PlannedFile> {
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
