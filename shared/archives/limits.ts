import { InputError, messageOf, TrainyardError } from "../errors/index.js";

/** Catalogs and sheets shrink up to about 50 times, and deflate's own limit is about 1,000. */
export const MAX_EXPANSION = 250;
export const ALWAYS_ALLOWED_BYTES = 32 * 2 ** 20;
export const MAX_ZIP_MEMBERS = 200_000;

export function checkExpansion(name: string, packedBytes: number, unpackedBytes: number): void {
  if (unpackedBytes <= Math.max(ALWAYS_ALLOWED_BYTES, packedBytes * MAX_EXPANSION)) return;
  throw new InputError("archive-too-large", `${name} unpacks to over ${MAX_EXPANSION} times its size`, {
    fix: "If you trust it, unpack it yourself and give the unpacked file.",
  });
}

/** A failure to unpack as the file's fault. Failures of the storage beneath are already ours, and stay as they are. */
export function damaged(name: string, cause: unknown): TrainyardError {
  if (cause instanceof TrainyardError) return cause;
  return new InputError("damaged-file", `${name} is damaged or cut short (${messageOf(cause)})`, {
    fix: "Download, copy or export it again.",
    cause,
  });
}
