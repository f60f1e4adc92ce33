/** Approximate nearest neighbours by dot product, on usearch's HNSW graph. usearch is optional, and works on files. */
import { createReadStream, createWriteStream } from "node:fs";
import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Index } from "usearch";
import { hasScheme } from "../locations/index.js";
import type { ObjectReader } from "../ports/objects.js";

export interface Graph {
  /** The keys of up to `count` near vectors, nearest first. Asking for more also searches more widely. */
  search(query: Float32Array, count: number): BigUint64Array;
}

export interface GraphBuilder extends Graph {
  add(keys: BigUint64Array, vectors: Float32Array, threads: number): void;
  /** Gives the graph's file to `write`. */
  save<T>(write: (content: AsyncIterable<Uint8Array>) => Promise<T>): Promise<T>;
}

export interface Graphs {
  create(dimensions: number): GraphBuilder;
  /** Maps the file into memory. usearch trusts it entirely, so `check` must read it through, and throw if need be. */
  open(
    objects: ObjectReader,
    uri: string,
    dimensions: number,
    check: (content: AsyncIterable<Uint8Array>) => Promise<void>,
  ): Promise<Graph>;
}

export const INSTALL_USEARCH = "npm install usearch@2.25.3";

const LINKS = 16;
/** With much less, tight clusters are left with too few links between them. */
const BUILD_BREADTH = 80;
const READ = { highWaterMark: 2 ** 20 };

/** Undefined when usearch is not installed, or has no build for this system. */
export async function loadGraphs(): Promise<Graphs | undefined> {
  const usearch = await import("usearch").catch(() => undefined);
  if (!usearch) return undefined;
  const emptyIndex = (dimensions: number): Index =>
    new usearch.Index(dimensions, usearch.MetricKind.IP, usearch.ScalarKind.F32, LINKS, BUILD_BREADTH, 1);
  const graphOf = (index: Index): Graph => ({ search: (query, count) => index.search(query, count, 1).keys });
  return {
    create(dimensions) {
      const index = emptyIndex(dimensions);
      return {
        ...graphOf(index),
        add: (keys, vectors, threads) => index.add(keys, vectors, threads),
        save: (write) =>
          withTemporaryFile((path) => {
            index.save(path);
            return write(createReadStream(path, READ));
          }),
      };
    },
    async open(objects, uri, dimensions, check) {
      const map = async (path: string): Promise<Graph> => {
        await check(createReadStream(path, READ));
        const index = emptyIndex(dimensions);
        index.view(path);
        return graphOf(index);
      };
      if (!hasScheme(uri) && (await stat(uri).catch(() => undefined))?.isFile()) return map(uri);
      // The mapping outlives the copy's name, and frees its space when it is collected.
      return withTemporaryFile(async (path) => {
        await pipeline(objects.stream(uri), createWriteStream(path));
        return map(path);
      });
    },
  };
}

async function withTemporaryFile<T>(use: (path: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "trainyard-graph-"));
  try {
    return await use(join(folder, "graph"));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
