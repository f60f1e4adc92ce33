/** The side file in which DeepVariant says what its examples look like. Training refuses to start without one. */
import pMap from "p-map";
import { z } from "zod";
import { groupBy } from "../../../shared/collections/index.js";
import { InputError, messageOf } from "../../../shared/errors/index.js";
import { baseName, parent } from "../../../shared/locations/index.js";
import type { ObjectInfo, ObjectReader } from "../../../shared/ports/objects.js";
import { INFO_NAME } from "../files.js";
import { MAX_INFO_BYTES } from "../limits.js";
import { filesIn } from "./patterns.js";

const info = z.object({ shape: z.unknown().optional(), channels: z.unknown().optional() });

/**
 * For each input, the side file that is named after it, or else the first whose name starts as its does, or else its
 * folder's, which an earlier shuffle leaves.
 */
export async function findInfos(objects: ObjectReader, inputs: ObjectInfo[]): Promise<ObjectInfo[]> {
  const found = new Set<ObjectInfo>();
  for (const [folder, files] of groupBy(inputs, ({ uri }) => parent(uri))) {
    const sides = (await filesIn(objects, folder)).filter(({ uri }) => uri.endsWith(INFO_NAME));
    const byName = new Map(sides.map((side) => [baseName(side.uri), side]));
    for (const { uri } of files) {
      const side =
        byName.get(`${baseName(uri)}.${INFO_NAME}`) ??
        sides.find((one) => one.uri.startsWith(uri)) ??
        byName.get(INFO_NAME);
      if (side) found.add(side);
    }
  }
  return [...found];
}

/** Stops just past the limit, which `layoutOf` then refuses. */
export function readInfo(objects: ObjectReader, uri: string): Promise<Buffer> {
  return objects.read(uri, { start: 0, end: MAX_INFO_BYTES + 1 });
}

/** What must agree among the examples of one dataset, in words. */
export function layoutOf(bytes: Buffer, uri: string): string {
  const refuse = (problem: string): InputError =>
    new InputError("bad-example-info", `${uri} is not the JSON that DeepVariant writes: ${problem}`, {
      fix: "Copy or make the file again, in UTF-8.",
    });
  if (bytes.length > MAX_INFO_BYTES) throw refuse(`it is over ${MAX_INFO_BYTES / 2 ** 20} MiB`);
  if (bytes.includes(0)) throw refuse("it is in UTF-16, or is not text");
  try {
    const { shape = null, channels = null } = info.parse(JSON.parse(new TextDecoder().decode(bytes)));
    return `shape ${JSON.stringify(shape)} and channels ${JSON.stringify(channels)}`;
  } catch (cause) {
    if (cause instanceof SyntaxError) throw refuse(messageOf(cause));
    throw refuse(cause instanceof RangeError ? "it is nested too deeply" : "it holds no object");
  }
}

/** The first side file, once all are known to agree. */
export async function agreedInfo(objects: ObjectReader, sides: ObjectInfo[]): Promise<string | undefined> {
  const read = async ({ uri }: ObjectInfo): Promise<{ uri: string; layout: string }> => ({
    uri,
    layout: layoutOf(await readInfo(objects, uri), uri),
  });
  const [first, ...rest] = await pMap(sides, read, { concurrency: 16 });
  const other = rest.find(({ layout }) => layout !== first?.layout);
  if (!first || !other) return first?.uri;
  throw new InputError("mixed-examples", `${first.uri} has ${first.layout}, but ${other.uri} has ${other.layout}`, {
    fix: "A model cannot train on both. Shuffle them apart, or make the examples again with the same channels.",
  });
}
