import pMap from "p-map";
import { sum } from "../../../shared/collections/index.js";
import { digest } from "../../../shared/digest/index.js";
import { baseName, join } from "../../../shared/locations/index.js";
import type { PlannedFile } from "../../../shared/runs/commit.js";
import { ownPaths } from "../../../shared/runs/manifest.js";
import type { Run } from "../../../shared/runs/run.js";
import { SPLITS, type Split } from "../encoders/encoder.js";
import { splitFolder } from "../files.js";
import { FILE_BYTES, type Part } from "../records/parts.js";
import type { SplitRequest } from "../request.js";

export interface RecordFile extends PlannedFile {
  records: number;
}

/** Neighbouring parts that fit in one file. */
export function packParts(parts: readonly Part[], batchSize: number | undefined): Part[][] {
  const weightOf = ({ records, size }: Part): number => (batchSize === undefined ? size : records);
  const files: Part[][] = [];
  let room = 0;
  for (const part of parts) {
    if (weightOf(part) > room) {
      files.push([]);
      room = batchSize ?? FILE_BYTES;
    }
    files.at(-1)?.push(part);
    room -= weightOf(part);
  }
  return files;
}

/** A split's files, each named for its content, and waiting in scratch for the commit. */
export function joinParts(run: Run<SplitRequest>, split: Split, packed: Part[][]): Promise<RecordFile[]> {
  const joinOne = async (parts: Part[]): Promise<RecordFile> => {
    const digests = parts.map((part) => part.digest);
    const name = `${digest(digests, 24)}.tfrecord`;
    const sources = parts.map(({ uri }) => uri);
    const from = (sources.length === 1 && sources[0]) || join(run.scratch, "joined", name);
    if (sources.length > 1) await run.context.objects.compose(sources, from);
    const [records, size] = [sum(parts.map((part) => part.records)), sum(parts.map((part) => part.size))];
    return { from, path: `${splitFolder(run.request, split)}/${name}`, records, size };
  };
  return pMap(packed, joinOne, { concurrency: 4 });
}

/** Records in the splits' folders that no run of ours accounts for. They are the user's, so they stay. */
export async function findStrays(run: Run<SplitRequest>, files: readonly PlannedFile[]): Promise<string[]> {
  const { request, context } = run;
  const found: string[] = [];
  for (const folder of SPLITS.map((split) => splitFolder(request, split))) {
    for await (const { uri } of context.objects.list(join(request.destination, folder), { skipFolder: () => true })) {
      if (uri.endsWith("tfrecord") && !baseName(uri).startsWith(".")) found.push(`${folder}/${baseName(uri)}`);
    }
  }
  const ours = found.length > 0 ? await ownPaths(context.objects, { folder: request.destination }) : new Set();
  for (const { path } of files) ours.add(path);
  return found.filter((path) => !ours.has(path));
}
