/** The files of a stored example, as the writes and deletions that made them. Any start of it is a run cut short. */
import { isUtf8 } from "node:buffer";
import { brotliCompressSync, brotliDecompressSync } from "node:zlib";

/** With neither text nor base64, it is a deletion. */
export interface Change {
  uri: string;
  text?: string;
  base64?: string;
}

export interface History {
  request: { pipeline: string } & Record<string, string | number | boolean | string[]>;
  /** The pipeline's own version, which is part of a run's id. */
  version: number;
  id: string;
  changes: Change[];
  /** The warehouse's files at the end, by their paths in its folder. */
  tables: Change[];
}

export function written(uri: string, bytes: Buffer): Change {
  return isUtf8(bytes) ? { uri, text: bytes.toString() } : { uri, base64: bytes.toString("base64") };
}

export function contentOf({ text, base64 }: Change): Buffer | undefined {
  if (base64 !== undefined) return Buffer.from(base64, "base64");
  return text === undefined ? undefined : Buffer.from(text);
}

/** What is under `folder` after these changes, by its path from there. */
export function filesAfter(changes: Change[], folder: string): Record<string, Buffer> {
  const last = new Map(changes.map((change) => [change.uri, contentOf(change)]));
  return Object.fromEntries(
    [...last].flatMap(([uri, bytes]) =>
      bytes && uri.startsWith(`${folder}/`) ? [[uri.slice(folder.length + 1), bytes]] : [],
    ),
  );
}

export const pack = (value: unknown): Buffer => brotliCompressSync(JSON.stringify(value, null, 1));
export const unpack = <T>(bytes: Buffer): T => JSON.parse(brotliDecompressSync(bytes).toString());
export const documentName = (name: string, format: number): string =>
  `${name.toLowerCase().replaceAll(" ", "-")}.${format}.json`;
